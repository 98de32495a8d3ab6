"""Links that follow the conventions of the team's own site generator."""

import pytest

PAGE = "docs/adr/0001-a.md"
HUGO, DOCUSAURUS, MKDOCS, JEKYLL = (
    "hugo.toml",
    "docusaurus.config.ts",
    "mkdocs.yml",
    "docs/_config.yml",
)


@pytest.fixture
def project(repo):
    repo.write("kmgen.toml", 'dir = "docs/adr"\n')
    return repo


def link_findings(project, *options):
    found = project.findings(*options)
    return [each for each in found if each["rule"] in ("broken-link", "broken-anchor")]


def target_of(project, path=PAGE):
    graph = project.graph()
    note = graph.documents[path]
    found = graph.resolve(note, note.links[0])
    return found and found.path


@pytest.mark.parametrize(
    ("config", "address", "file", "fields"),
    [
        ("README.md", "/docs/adr/0003_wait", "docs/adr/0003_wait.mdx", ""),
        (DOCUSAURUS, "./wait", "docs/adr/0003-wait.mdx", ""),
        (f"website/{DOCUSAURUS}", "/docs/adr/wait", "docs/adr/0003-wait.md", ""),
        (DOCUSAURUS, "/shop/adr/wait/", "docs/adr/0003-wait.md", ""),
        (DOCUSAURUS, "img/a.png", "static/img/a.png", ""),
        ("astro.config.mjs", "resources/a.png", "public/resources/a.png", ""),
        (DOCUSAURUS, "./patience", "docs/adr/0003-wait.md", "id: patience"),
        (DOCUSAURUS, "/docs/hold/on", "docs/adr/0003-wait.md", "slug: /hold/on"),
        (JEKYLL, "/records/wait/", "docs/adr/0003-x.md", "permalink: /records/wait/"),
        (HUGO, "../flow.png", "docs/adr/flow.png", ""),
        (HUGO, "../../img/a.png", "static/img/a.png", ""),
        (HUGO, "../my-wait/", "docs/adr/My Wait.en.md", ""),
        (HUGO, "/adr/wait/", "docs/adr/Wait/_index.md", ""),
        (MKDOCS, "../0003-wait.html", "docs/adr/0003-wait.md", ""),
    ],
)
def test_a_link_in_the_generators_style_leads_to_its_file(project, config, address, file, fields):
    project.write(config, "title = 1\n")
    project.write(PAGE, f"# A\n\n[x]({address})\n")
    project.write(file, f"---\n{fields}\n---\n# Wait\n" if fields else "# Wait\n")
    assert target_of(project) == file
    assert link_findings(project) == []


def test_a_short_route_is_not_bound_to_a_deeper_page(project):
    project.write(DOCUSAURUS, "")
    project.write(PAGE, "# A\n\n[x](/wait)\n")
    project.write("docs/adr/0003-wait.md", "# Wait\n")
    assert target_of(project) == ""


@pytest.mark.parametrize(
    ("config", "text", "address", "severity"),
    [
        ("README.md", "", "../guide/", "error"),
        ("README.md", "", "../flow.png", "error"),
        ("config.toml", 'base_url = "https://api.example.com"', "../flow.png", "error"),
        ("conf.py", "DEBUG = True", "../guide.html", "error"),
        (MKDOCS, "site_name: A", "gone.md", "error"),
        (MKDOCS, "site_name: A", "gone.png", "error"),
        (MKDOCS, "site_name: A", "../guide/", "warning"),
        (MKDOCS, "plugins:\n  - gen-files:\n", "../api/shop.md", "warning"),
        ("docs/conf.py", "raise SystemExit('sphinx')", "../genindex.html", "warning"),
    ],
)
def test_only_what_cannot_be_known_is_a_warning(project, config, text, address, severity):
    project.write(config, text)
    project.write("docs/adr/flow.png", "")
    project.write(PAGE, f"# A\n\n[x]({address})\n")
    [found] = link_findings(project)
    assert (found["severity"], "`[links]`" in found["message"]) == (severity, severity == "warning")


def test_removing_a_page_that_a_route_leads_to_is_an_error(project):
    project.write(DOCUSAURUS, "")
    project.write(PAGE, "# A\n\n[x](./wait)\n")
    project.write("docs/adr/0003-wait.md", "# Wait\n")
    project.commit()
    project.git("rm", "docs/adr/0003-wait.md")
    assert [each["severity"] for each in link_findings(project, "--since", "HEAD")] == ["error"]


def test_links_into_a_folder_that_the_build_makes_are_one_warning(project):
    project.write(MKDOCS, "site_name: A")
    project.write(".gitignore", "docs/reference/\n")
    project.write(PAGE, "# A\n\n[x](../reference/a.md)\n[y](../reference/)\n")
    [found] = link_findings(project)
    assert found["severity"] == "warning"
    assert '"/docs/reference"' in found["message"]
    project.commit()
    project.write("docs/adr/0002-b.md", "# B\n\n[x](../reference/b.md)\n")
    assert [each["path"] for each in link_findings(project, "--since", "HEAD")] == [
        "docs/adr/0002-b.md"
    ]
    project.write("kmgen.toml", 'dir = "docs/adr"\n[links]\nignore = ["/docs/reference"]\n')
    assert link_findings(project) == []


def test_roots_and_ignore(project):
    project.write("api/main.py", "")
    project.write("media/img/a.png", "")
    project.write(
        PAGE, "# A\n\n![a](img/a.png) [b](/api/) [c](/api/v1/x.md) [d](../api/y) [e](e.md)"
    )
    assert len(link_findings(project)) == 4
    project.write(
        "kmgen.toml", 'dir = "docs/adr"\n[links]\nroots = ["media"]\nignore = ["/api/**"]\n'
    )
    assert target_of(project) == "media/img/a.png"
    [found] = link_findings(project)
    assert "`e.md`" in found["message"]


@pytest.mark.parametrize(
    ("config", "heading", "anchor"),
    [
        (MKDOCS, "Cost & café", "cost-cafe"),
        (MKDOCS, "🟢 Cost", "cost"),
        (MKDOCS, "Cost\n\n## Cost", "cost_1"),
        (JEKYLL, "1. Cost", "cost"),
        (HUGO, 'Cost <a id="old"></a>', "cost"),
        ("docs/conf.py", "2. Cost of v1.2", "cost-of-v1-2"),
    ],
)
def test_an_anchor_in_the_generators_style(project, config, heading, anchor):
    project.write(PAGE, f"# A\n\n[x](#{anchor}) [y](#other)\n\n## {heading}\n")
    assert len(link_findings(project)) == 2
    project.write(config, "sphinx")
    [found] = link_findings(project)
    assert "`#other`" in found["message"]


@pytest.mark.parametrize(
    "text",
    [
        "**`SUPERSEDED_BY: #M`**",
    ],
)
def test_text_that_is_no_broken_link(project, text):
    project.write(PAGE, f"# A\n\n{text}\n")
    assert link_findings(project) == []


@pytest.mark.parametrize(
    ("config", "before", "file", "move", "after"),
    [
        (DOCUSAURUS, "./wait", "0003-wait.md", ("0003-wait.md", "0003-pause.md"), "./pause"),
        (
            DOCUSAURUS,
            "/adr/wait",
            "0003-wait.md",
            ("0003-wait.md", "old/0003-pause.md"),
            "/adr/old/pause",
        ),
        (MKDOCS, "../0003-wait/", "0003-wait.md", ("0003-wait.md", "0003-b.md"), "../0003-b/"),
        (HUGO, "../flow.png", "flow.png", ("0001-a.md", "old/0001-a.md"), "../../flow.png"),
    ],
)
def test_mv_keeps_the_generators_style(project, config, before, file, move, after):
    project.write(config, "")
    project.write(PAGE, f"# A\n\n[x]({before})\n")
    project.write(f"docs/adr/{file}", "# Wait\n")
    project.commit()
    project.kmgen("mv", *(f"docs/adr/{each}" for each in move))
    page = f"docs/adr/{move[1]}" if move[0] == "0001-a.md" else PAGE
    assert f"[x]({after})" in project.read(page)
    assert link_findings(project) == []


@pytest.mark.parametrize(("config", "address"), [(DOCUSAURUS, "0002-wait"), (MKDOCS, "wait")])
def test_a_wrong_or_missing_number_in_a_route_is_reported(project, config, address):
    project.write(config, "")
    project.write(PAGE, f"# A\n\n[x]({address})\n")
    project.write("docs/adr/0003-wait.md", "# Wait\n")
    [found] = link_findings(project)
    assert "Did you mean `0003-wait.md`?" in found["message"]
