"""What the site says of people, dates, relations, health and code, against one awkward project."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.project import Project
from tests.site.test_pages import article, words

GLOBS = '["src/queue/**", "!src/queue/gen/**", "*Use*Case*.java", "/cfg/[a-c]?.y(a)ml"]'
RECORDS = {
    "0001-poll": "status: superseded\nsuperseded_by: ADR-2\ngoverns: [src/poll/]",
    "0002-redis": "status: superseded\nsuperseded_by: ADR-3",
    "0003-queue": f"status: accepted\ngoverns: {GLOBS}\ndeciders: [Ops]\napprovers: [Legal]",
    "0004-files": "status: superseded\nsuperseded_by: ADR-5",
    "0005-blobs": "status: proposed\nsupersedes: ADR-4\ngoverns: [src/**]",
    "0006-retry": "status: accepted\namends: [ADR-3]",
    "0006-again": "status: accepted",
    "0001-zyzzyva": "draft: true",
}
CODE = {
    "src/queue/a.py": "",
    "src/queue/gen/b.py": "",
    "src/queued.py": "",
    "src/poll/c.py": "",
    "lib/PayUseOldCaseX.java": "",
    "lib/CaseUse.java": "",
    "cfg/b1.y(a)ml": "",
    "cfg/d1.y(a)ml": "",
    "lib/cites.py": "# See ADR-2.\n",
    "lib/knows.py": "# ADR-2 was superseded.\n",
}


@pytest.fixture
def project(_once, tmp_path_factory):
    if "facts" not in _once:
        made = Project(tmp_path_factory.mktemp("facts"))
        made.git("init", "-q", "--template=")
        made.git("remote", "add", "origin", "https://github.com/acme/shop.git")
        for path, text in CODE.items():
            made.write(path, text)
        made.write("knowledge/decisions/index.md", "# Decisions\n\nHow we decide.\n")
        made.write("knowledge/lessons-learned/zyzzyvas.md", "---\ndraft: true\n---\n[x](no.md)\n")
        made.write("knowledge/lessons-learned/a.md", "# A\n\n[one](gone.md) [two](zyzzyva.md)\n")
        made.write("knowledge/lessons-learned/b.md", "# B\n\nAsk jane.roe" + "@gmail.com.\n")
        made.commit(date="2025-01-01")
        made.git("checkout", "-qb", "records")
        for name, fields in RECORDS.items():
            folder = "lessons-learned" if "draft" in fields else "decisions"
            made.write(f"knowledge/{folder}/{name}.md", f"---\n{fields}\n---\n# {name[5:]}\n")
        made.git("add", "-A")
        made.git("commit", "-qm", "Write", "--author=Writer <writer@example.com>")
        made.git("checkout", "-q", "main")
        made.git("merge", "--no-ff", "--no-commit", "records")
        made.commit("Merge pull request #9 from acme/records", date="2025-03-04")
        made.write("knowledge/lessons-learned/untracked.md", "---\ntitle: Run `make`\n---\n")
        made.kmgen("sync")
        made.kmgen("build")
        _once["facts"] = made
    return _once["facts"]


def text(project, place):
    return words(article(project, place)).replace(" .", ".").replace(" ,", ",")


def test_the_author_is_the_writer_and_landed_is_the_merge(project):
    page = text(project, "decisions/0003-queue")
    assert "By Writer Deciders Ops Approvers Legal" in page and "Test Author" not in page
    assert f"Landed 2025-03-04 in {project.git('rev-parse', 'HEAD')[:7]} ( #9 )" in page


def test_a_proposed_successor_is_not_recommended(project):
    page = text(project, "decisions/0004-files")
    assert "Replaced by ADR-0005 blobs (proposed). No replacement is in force yet." in page
    assert "instead" not in page
    assert "Would supersede ADR-0004" in text(project, "decisions/0005-blobs")


def test_backlinks_read_the_right_way_round(project):
    page = text(project, "decisions/0003-queue")
    assert "Amended. ADR-0006 retry changes a part of this record." in page
    assert "ADR-0002 redis superseded is superseded by this record" in page
    assert "ADR-0006 retry accepted amends this record" in page


def test_a_broken_link_is_marked(project):
    assert re.search(
        r'class="kg-missing"[^>]*>one <sup>broken', article(project, "lessons-learned/a")
    )


def test_an_index_beside_a_generated_readme_is_published_under_one_heading(project):
    assert "kmgen:index" in project.read("knowledge/decisions/README.md")
    page = article(project, "decisions")
    assert "How we decide." in page
    assert [words(each) for each in re.findall(r"<h\d.*?</h\d>", page)] == ["Decisions"]


def test_only_a_note_on_the_default_branch_has_an_edit_link(project):
    assert 'rel="edit"' in article(project, "lessons-learned/a")
    assert 'rel="edit"' not in article(project, "lessons-learned/untracked")


def test_a_title_in_front_matter_loses_its_backticks(project):
    for place in ("lessons-learned", "lessons-learned/untracked"):
        assert "Run make" in text(project, place) and "`" not in text(project, place)


def test_health_lists_what_check_finds_but_names_no_draft(project):
    found, page = project.findings(), text(project, "health")
    [personal] = [each for each in found if each["rule"] == "personal-data"]
    public = [each for each in found if "zyzzyva" not in each["path"] and each != personal]
    assert {"broken-link", "duplicate-number"} <= {each["rule"] for each in public}
    listed = re.findall(r"(?m)^- ([\w-]+): `(.*?)`", project.read("site/health.md"))
    assert sorted(listed) == sorted((x["rule"], f"{x['path']}:{x['line']}") for x in public)
    assert any("0001-zyzzyva.md" in each["message"] for each in public)
    assert "0001-zyzzyva" not in page and "Nothing needs attention" not in page
    assert "1 finding concerns a file that is not published" in page


def test_the_code_map_answers_as_brief_does(project, publish, tab):
    tab.goto(publish(project.root / "site") + "code/?q=./src/poll/c.py:12")
    shown = tab.locator("[data-note]:visible")
    expect(shown).to_contain_text(["Replaces ADR-0001, which governs src/poll/"])
    answered = []
    for path in CODE:
        tab.get_by_label("Filter by path").fill(path)
        notes = project.kmgen("brief", path, "--json").json["notes"]
        expected = {each["path"] for each in notes if not each.get("possible")}
        assert set(shown.evaluate_all("all => all.map(x => x.dataset.note)")) == expected, path
        answered += [path] if expected else []
    assert len(answered) == 5
    tab.get_by_label("Filter by path").fill("blobs")
    expect(tab.locator("tbody tr:visible")).to_have_count(1)


def test_the_404_page_finds_the_way_home(project, publish, browser, tmp_path):
    for path in ("assets/kmgen/favicon.svg", "404.html"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(project.root / "site" / path, tmp_path / path)
    Project(tmp_path).write("moved/away/index.html", project.read("site/404.html"))
    url = publish(tmp_path)
    with browser.new_page() as page:
        page.goto(url + "moved/away/")
        expect(page.get_by_role("link", name="home page")).to_have_attribute("href", url)
