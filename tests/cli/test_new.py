import datetime

import frontmatter
import pytest

from kmgen.core.limits import MAX_FILE_BYTES
from tests.tokens import github_token

TODAY = datetime.date.today().isoformat()


def new(project, *arguments, **options):
    return project.kmgen("new", *arguments, **options).out.removesuffix("\n")


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("adr", "decisions/ADR-001-cap-it.md"),
        ("lesson", "lessons-learned/general/cap-it.md"),
        ("concept", "concepts/cap-it.md"),
        ("session", f"sessions/{TODAY[:7]}/{TODAY}-cap-it.md"),
    ],
)
def test_each_kind_has_its_place_and_passes_check(repo, kind, path):
    repo.kmgen("init")
    assert new(repo, kind, "Cap it") == f"knowledge/{path}"
    assert repo.notes()[f"knowledge/{path}"]["kind"] == kind
    repo.kmgen("check", "--strict")


@pytest.mark.parametrize(
    "title",
    [
        "Cache: the sequel",
        "2024",
        "no",
        "a #b 'c' \"d\"",
        "[WIP] *x* <b> \\1 {y}",
        "日本語",
        "🎉",
        "Index",
        "Template",
        "CON",
        "x" * 400,
        "../../x",
    ],
    ids=lambda title: title[:12],
)
def test_any_title_makes_a_note_that_other_tools_read_alike(folder, title):
    path = new(folder, "lesson", title, "--tag", "013", "--tag", "a: b")
    assert path.startswith("knowledge/lessons-learned/general/")
    post = frontmatter.loads(folder.read(path))
    assert (post["title"], post["tags"]) == (title, ["013", "a: b"])
    assert (folder.notes()[path]["title"], folder.findings()) == (title[:300], [])


@pytest.mark.parametrize(
    ("existing", "name"),
    [
        ("0008-x.md", "0009-use-y.md"),
        ("adr008-x.md", "adr009-use-y.md"),
        ("9-x.md", "10-use-y.md"),
        ("ACME-ADR-PAY-007.md", "ACME-ADR-PAY-008.md"),
        ("20240131-x.md", f"{TODAY.replace('-', '')}-use-y.md"),
        ("2024-01-31.x.md", f"{TODAY}.use-y.md"),
        ("ADR - Use X.md", "ADR - Use Y.md"),
    ],
)
def test_an_adopted_folder_keeps_its_naming(folder, existing, name):
    folder.write(f"docs/adr/{existing}", "# X\n\nStatus: Accepted\n")
    assert new(folder, "adr", "Use Y", "--dir", "docs/adr") == f"docs/adr/{name}"


def test_with_no_template_it_follows_the_latest_record(folder):
    folder.write(
        "adr/0008-x.md",
        "# 8. X\n\nDate: 2020-01-01\n\n## Status\n\nAccepted\n\n## Context\n\nMine\n",
    )
    assert folder.read(new(folder, "adr", "Use Y", "--dir", "adr")) == (
        f"# 9. Use Y\n\nDate: {TODAY}\n\n## Status\n\nProposed\n\n"
        "## Context\n\n## Decision\n\n## Consequences\n"
    )


@pytest.mark.parametrize(
    "template",
    [
        "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Ours\n",
        "# [short title]\n\n- Status: [draft | accepted | superseded by [x](x.md)]\n"
        "- Date: [YYYY-MM-DD]\n\n## Ours\n\n[y](y.md)\n",
        '---\ntitle: "ADR-XXX: [Title]"\nstatus: "{proposed | accepted}"\ndate: {YYYY-MM-DD}\n'
        "email: [yours]\ngit:\n  commit: abc\n---\n# ADR-XXX: [Title]\n## Ours\n",
    ],
)
def test_the_folders_template_is_filled_in(folder, template):
    folder.write("adr/template.md", template)
    path = new(folder, "adr", "Use Y", "--dir", "adr")
    note = folder.notes("--dir", "adr")[path]
    assert (note["title"], note["status"], note["date"]) == ("Use Y", "proposed", TODAY)
    assert "## Ours" in folder.read(path)
    assert "commit" not in folder.read(path)
    assert folder.findings("--dir", "adr") == []


def test_a_number_on_another_branch_is_taken(repo):
    repo.write("knowledge/decisions/ADR-001-a.md", "# A")
    repo.commit()
    repo.git("switch", "-qc", "side")
    repo.write("knowledge/decisions/ADR-005-b.md", "# B")
    repo.commit()
    repo.git("update-ref", "refs/remotes/origin/side", "HEAD")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "side")
    assert new(repo, "adr", "C").endswith("ADR-006-c.md")


def test_options_reach_the_note(folder):
    adr = new(folder, "adr", "Queue", "--governs", "src/**")
    path = new(
        folder,
        "lesson",
        "Pool",
        "--category",
        "Data Base",
        "--link",
        "ADR-1",
        "--body",
        "-",
        stdin="It ran dry.\n",
    )
    assert path == "knowledge/lessons-learned/data-base/pool.md"
    assert folder.read(path).endswith("# Pool\n\nIt ran dry.\n")
    assert (folder.notes()[path]["links"], folder.graph().notes[adr].governs) == (
        [adr],
        ("src/**",),
    )


def test_nothing_is_overwritten_and_nothing_bad_is_written(folder):
    path = new(folder, "lesson", "Pool size")
    before = folder.files()
    assert path in folder.kmgen("new", "lesson", "pool-size", code=2).err
    refused = folder.kmgen("new", "lesson", "Key", "--body", "-", stdin=github_token(), code=1)
    assert "[secret]" in refused.err
    assert github_token() not in refused.text
    assert "plain name" in folder.kmgen("new", "lesson", "X", "--category", "../..", code=2).err
    assert "No note is called" in folder.kmgen("new", "lesson", "X", "--link", "ADR-9", code=2).err
    assert "title" in folder.kmgen("new", "lesson", "  ", code=2).err
    assert folder.files() == before


def test_a_title_that_looks_like_a_template_variable_stays_as_typed(folder):
    folder.write("knowledge/templates/lesson.md", "# {{title}}\n\nOn {{ title }}.\n")
    path = folder.kmgen("new", "lesson", "Escape {{title}}").out.strip()
    assert folder.read(path) == "# Escape {{title}}\n\nOn Escape {{title}}.\n"


def test_notes_outside_git_are_indexed_at_once(folder, home):
    (home / ".kmgraph").mkdir()
    (home / ".kmgraph/old.md").write_text("# Old\n")
    folder.kmgen("init", "--user")
    assert {"rules.md", "me.md"} <= {file.name for file in (home / ".kmgraph").iterdir()}
    folder.kmgen("new", "lesson", "Mine", "--user")
    folder.kmgen("sync", "--check", "--user")


def test_a_stamped_concept_file_keeps_its_entries(repo):
    repo.write("knowledge/concepts/traps.md", "# Traps\n\n## Slow start\n\nWarm it.\n")
    repo.kmgen("sync")
    assert "git:" in repo.read("knowledge/concepts/traps.md")
    assert "Warm it." in repo.kmgen("show", "traps#slow-start").out


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"a\0b\0\0\0\0c", "not text"), (b"x" * (MAX_FILE_BYTES + 1), "over the limit")],
    ids=["binary", "too large"],
)
def test_an_unusable_body_writes_nothing(folder, data, cause):
    body = folder.write("body.bin", data)
    assert cause in folder.kmgen("new", "lesson", "X", "--body", body, code=2).err
    assert list(folder.files()) == [body]
