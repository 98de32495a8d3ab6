from urllib.parse import parse_qs, urlsplit

from kmgen.git.remotes import host_at
from kmgen.site.pages.new_notes import NewNotes
from tests.project import Project


def test_links_hold_what_new_would_write_and_nothing_private(tmp_path):
    project = Project(tmp_path)
    project.git("init", "-q", "--template=")
    project.write("knowledge/decisions/0001-a.md", "# 1. A\n\n## Status\n\nAccepted\n\n## Why\n")
    project.write("knowledge/decisions/0002-b.md", "---\ndraft: true\n---\n# 2. B\n\n## Hidden\n")
    project.write("knowledge/templates/lesson.md", "# Title\n\n## Q & A\n\n" + "Say why. " * 900)
    graph = project.graph()

    def links(server):
        host = host_at(f"git@{server}:acme/shop.git", "main")
        return [urlsplit(each.url) for each in NewNotes(graph, host).links("adr", "lesson")]

    for server, page, name, content in [
        ("github.com", "new/main", "filename", "value"),
        ("gitlab.com", "-/new/main", "file_name", "content"),
    ]:
        found = links(server)
        assert {(each.netloc, each.path) for each in found} == {(server, f"/acme/shop/{page}")}
        decision, lesson = (parse_qs(each.query) for each in found)
        assert decision[name] == ["knowledge/decisions/0003-short-title.md"]
        assert decision[content][0].startswith("# 3. Short title")
        assert "Hidden" not in decision[content][0]
        # The template is too long for an address.
        assert lesson[content] == ["# Short title\n\n## Q & A\n"]
    assert links("bitbucket.org") == []


def test_a_template_that_is_the_first_record_gives_its_sections_but_not_its_prose(tmp_path):
    project = Project(tmp_path)
    project.git("init", "-q", "--template=")
    project.write(
        "knowledge/decisions/0000-adr-template.md",
        "---\nteam: core\n---\n\n# 0. Record architecture decisions\n\nDate: 2022-06-17\n\n"
        "## Status\n\nAccepted\n\n## Decision\n\nWe will use records.\n",
    )
    [link] = NewNotes(project.graph(), host_at("git@github.com:acme/shop", "main")).links("adr")
    [text] = parse_qs(urlsplit(link.url).query)["value"]
    assert text.startswith("---\nteam: core\n---\n")
    assert "## Status\n\nProposed\n\n## Context\n\n## Decision\n\n## Consequences" in text
