from tests.project import Project


def test_tools_read_a_source_and_never_write_to_it(project, assistant, tmp_path):
    upstream = Project(tmp_path / "architecture")
    upstream.git("init", "-q", "--template=")
    upstream.write("docs/adr/0001-broker.md", "# Broker\n\nStatus: accepted\n\nIt is marsupial.\n")
    upstream.commit()
    project.write("kmgen.toml", f'[sources.platform]\nurl = "{upstream.root}"\n')
    project.kmgen("fetch")
    path, before = "platform:docs/adr/0001-broker.md", project.files()
    assert path in assistant.ok("kg_search", query="marsupial").text
    assert "It is marsupial." in assistant.ok("kg_read", id=path).text
    assert "never changes" in assistant.refused("kg_delete_node", id=path).text
    assert project.files() == before
