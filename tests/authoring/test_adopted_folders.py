"""New notes and changes of status, in made-up folders with customs of their own."""

import datetime

import pytest

TODAY = datetime.date.today().isoformat()
RECORD = "# Some words\n\nStatus: Accepted\n"


def new_adr(repo):
    return repo.kmgen("new", "adr", "Cap it", "--dir", "adr").out.strip()


@pytest.mark.parametrize(("options", "category"), [(("--category", "ops"), "ops"), ((), "general")])
def test_a_templates_category_is_filled_and_its_choices_are_dropped(repo, options, category):
    repo.write(
        "knowledge/lessons-learned/lesson-template.md",
        "---\ntitle: T\ncategory: [ops|data]\nweight: [low|high]\nlayout: page\n---\n\n"
        "# T\n\n**Category:** [ops|data]\n\n## Problem\n",
    )
    text = repo.read(repo.kmgen("new", "lesson", "Cap it", *options).out.strip())
    assert f"\ncategory: {category}\n" in text
    assert f"\n**Category:** {category}\n" in text
    assert "layout: page" in text
    assert "|" not in text


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["0004UseQueues.md"], "0005CapIt.md"),
        (["202403-use-queues.md"], f"{TODAY[:4]}{TODAY[5:7]}-cap-it.md"),
        (["a/001-p.md", "b/002-q.md", "principles.md"], "003-cap-it.md"),
    ],
)
def test_a_new_record_is_named_like_the_others(repo, names, expected):
    for name in names:
        repo.write(f"adr/{name}", RECORD)
    assert new_adr(repo) == f"adr/{expected}"


@pytest.mark.parametrize(
    ("template", "line"),
    [
        ("# T\n\nDate: <!-- today -->\n", f"Date: {TODAY}"),
        ("# T\n\nStatus: Draft, 2019-01-31\n", f"Status: Draft, {TODAY}"),
        ("# T\n\n## Changelog\n\n- \\{date\\}: begun\n", f"- {TODAY}: begun"),
        ("---\nstatus: {a | [b](c)}\ndate: {day}\n---\n# T\n", f"date: {TODAY}"),
        ("---\ntitle: ADR000: [TITLE]\n---\n", 'title: "ADR002: Cap it"'),
        ("# The form\n\n- [The form](#the-form)\n", "- [ADR002: Cap it](#adr002-cap-it)"),
    ],
)
def test_a_templates_slots_are_filled(repo, template, line):
    repo.write("adr/adr001-a.md", "---\ntitle: 'ADR001: A'\n---\n")
    repo.write("adr/template.md", template)
    assert line in repo.read(new_adr(repo)).splitlines()
    repo.kmgen("check", "--strict", "--dir", "adr")


@pytest.mark.parametrize(
    ("old", "kept"),
    [
        ("# A\n\nStatus: `Accepted`\n", "Status: Superseded by [ADR-002: Some words](002-b.md)\n"),
        ("---\ntitle: A [deprecated]\n---\n", "title: A [superseded]\n"),
        ("# A\n\n## Changelog\n\n- approved (2024-02-01)\n", "- approved (2024-02-01)\n"),
    ],
)
def test_a_successor_is_linked_where_a_link_can_stand(repo, old, kept):
    repo.write("adr/001-a.md", old)
    repo.write("adr/002-b.md", RECORD)
    repo.kmgen("supersede", "ADR-1", "ADR-2", "--dir", "adr")
    assert kept in repo.read("adr/001-a.md")
    note = repo.notes("--dir", "adr")["adr/001-a.md"]
    assert (note["status"], note["superseded_by"]) == ("superseded", ["adr/002-b.md"])


@pytest.mark.parametrize(
    ("status", "shown"), [("On hold, for now", " · **On hold**"), ("We saw it twice in May", "")]
)
def test_an_index_shows_a_status_label_but_no_sentence(repo, status, shown):
    repo.write("knowledge/lessons-learned/a.md", f"# A\n\nStatus: {status}\n")
    repo.kmgen("sync")
    line = next(
        x for x in repo.read("knowledge/lessons-learned/README.md").split("\n") if "a.md" in x
    )
    assert ("**" in line, shown in line) == (bool(shown), True)
