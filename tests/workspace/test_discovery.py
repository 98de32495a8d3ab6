"""Finding the folders of records in a repository that names none."""

import pytest

from kmgen.workspace.discovery import discover
from kmgen.workspace.project import project_workspace

ADR = "# Use a queue\n\n## Status\n\nAccepted\n\n## Context\n\nWaits.\n\n## Decision\n\nQueue.\n"
RST = "Use it\n######\n\nStatus\n******\n\nOK\n\nContext\n*******\n\nx\n\nDecision\n********\n\ny\n"
ADOC = "= Use it\n:status: accepted\n\n== Context\n\nx\n\n== Decision Outcome\n\ny\n"
GERMAN = "# Warteschlange\n\n## Kontext\n\nx\n\n## Entscheidung\n\ny\n"
RFC = "# Traits\n\n## Motivation\n\nx\n\n## Drawbacks\n\ny\n\n## Alternatives\n\nz\n"
OUTAGE = "# Outage\n\n## Impact\n\nx\n\n## Timeline\n\ny\n\n## Root cause\n\nz\n"
LESSON = "---\nproblem_type: bug\n---\n# Cap it\n\n## Symptoms\n\nx\n"
PUZZLE = "# Two sum\n\n## Problem\n\nx\n\n## Solution\n\ny\n"
PAGE = "# A page\n\nSome text.\n"


def two(folder, text, suffix="md"):
    return {f"{folder}/000{number}-x.{suffix}".lstrip("/"): text for number in (1, 2)}


def found_in(repo, files):
    for path, text in files.items():
        repo.write(path, text)
    return {each.dir: each.holds for each in discover(project_workspace(start=str(repo.root)))}


@pytest.mark.parametrize(
    ("config", "text"),
    [
        (".adr-dir", "\ufeffnotes/log\r\n"),
        (".adr.json", '{"language": "en", "path": "notes/log/"}'),
        (".log4brains.yml", "project:\n  adrFolder: ./notes/log\n"),
        (
            "notes/catalog-info.yaml",
            "annotations:\n    backstage.io/adr-location: log",
        ),
        ("notes/workspace.dsl", "workspace {\n  !adrs log\n}\n"),
    ],
)
def test_another_tools_config_names_the_folder(repo, config, text):
    assert found_in(repo, {config: text, "notes/log/a.md": PAGE}) == {"notes/log": "decisions"}
    assert f"notes/log (decisions; named in {config})" in repo.kmgen("list").err


def test_folders_are_found_by_their_names_and_their_files(repo):
    wanted = {
        ".archgate/adrs": ({".archgate/adrs/ARCH-001-x.md": PAGE}, "decisions"),
        "a/docs/ADR": ({"a/docs/ADR/queue.md": PAGE}, "decisions"),
        "b/Entscheidungen": ({"b/Entscheidungen/a.md": GERMAN}, "decisions"),
        "c/docs/architecture": (two("c/docs/architecture", ADR), "decisions"),
        "d/log": (two("d/log", RST, "rst"), "decisions"),
        "e/pages/choices": (two("e/pages/choices", ADOC, "adoc"), "decisions"),
        "f/log": (two("f/log/accepted", ADR) | two("f/log/rejected", ADR), "decisions"),
        "g/log": ({f"g/log/2024-01-0{n}-load-tests/README.md": ADR for n in (1, 2)}, "decisions"),
        "h/ArchitectureDecisions": ({"h/ArchitectureDecisions/a.md": PAGE}, "decisions"),
        "text": (two("text", RFC), "proposals"),
        "docs/rfcs": ({"docs/rfcs/traits.md": RFC}, "proposals"),
        "docs/solutions": ({"docs/solutions/bugs/cap.md": LESSON}, "lessons"),
        "postmortems": ({"postmortems/db.md": PAGE}, "postmortems"),
        "ops/reports": ({"ops/reports/db.md": OUTAGE}, "postmortems"),
        "ops/incidents": ({"ops/incidents/db.md": OUTAGE}, "postmortems"),
    }
    files = {path: text for each, _ in wanted.values() for path, text in each.items()}
    assert found_in(repo, files) == {folder: holds for folder, (_, holds) in wanted.items()}


def test_what_only_looks_like_records_is_left_out(repo):
    files = {".gitattributes": "deps/** linguist-vendored\n", ".gitignore": "out/\n"}
    others = """tests/adr core/integration-tests/p/adr src/test-fixtures/adr examples/a/docs/adr
        templates/adr vendor/x/adr third_party/x/adr deps/x/adr out/adr {{cookiecutter.name}}/adr
        site/versioned_docs/v1/adr old/adr"""
    for folder in others.split():
        files |= two(folder, ADR)
    files |= two("solutions", PUZZLE) | two("lessons", PAGE) | two("reports", PAGE)
    files |= two("blog", PAGE)
    files |= {
        "docs/architecture/a.md": PAGE,
        "docs/decisions/dmn.md": PAGE,
        "src/adr/README.md": "",
    }
    files |= {"tests/p/.adr-dir": "../../blog", "kmgen.toml": 'exclude = ["old/"]'}
    assert found_in(repo, files) == {}
    assert "also looked for the config of ADR tools" in repo.kmgen("list", code=2).err


def test_records_at_the_root_are_found(repo):
    assert found_in(repo, two("", ADR)) == {"": "decisions"}


def test_commands_name_what_they_found_and_change_nothing(repo):
    found_in(repo, two("docs/adr", ADR) | two("api/docs/adr", ADR))
    before, result = repo.files(), repo.kmgen("check", "--json")
    assert result.json["findings"] == []
    assert "docs/adr (decisions; by its name)\n  api/docs/adr" in result.err
    assert len(repo.notes()) == 4
    assert repo.files() == before


@pytest.mark.parametrize("setting", ["knowledge/a.md", "kmgen.toml", "--dir"])
def test_nothing_is_discovered_once_a_folder_is_chosen(repo, setting):
    found_in(repo, two("docs/adr", ADR) | {"notes/a.md": PAGE})
    if setting != "--dir":
        repo.write(setting, 'dir = "notes"\n')
    result = repo.kmgen("list", "--json", *(("--dir", "notes") if setting == "--dir" else ()))
    assert (len(result.json["notes"]), result.err) == (1, "")


def test_the_hook_discovers_nothing(repo):
    repo.kmgen("install")
    found_in(repo, two("docs/adr", ADR + "\n[gone](gone.md)\n"))
    before = repo.files()
    assert repo.commit().text == ""
    assert repo.files() == before


@pytest.mark.parametrize(
    "lines",
    [
        ["*", "!*/", "!/docs/adr/**"],
        ["*", "!*/", "!/docs/adr/**", "old/"],
        ["old/", "!keep.md"],
        ["/docs/*", "!/docs/adr/"],
        ["docs/adr/**", "!docs/adr/old/", "!**/keep.md"],
        ["*.md", "!docs/adr"],
    ],
)
def test_exclude_keeps_what_gitignore_would(repo, lines):
    for path in ("a", "docs/b", "docs/adr/c", "docs/adr/old/keep", "docs/adr/old/d", "x/y/e"):
        repo.write(f"{path}.md", PAGE)
    kept = repo.git("ls-files", "-o", *(f"--exclude={line}" for line in lines)).split()
    repo.write("kmgen.toml", f"dir = ['docs/adr', '.']\nexclude = {lines}")
    assert sorted(repo.notes()) == kept


def test_a_repository_of_postmortems_is_found_and_an_assistants_commands_are_not(repo):
    outage = "# Down\n\n## Timeline\n\n## Contributing Factors\n\n## Action Items\n"
    files = {f"PM2024-00{number} - Down.md": outage for number in (1, 2)}
    assert found_in(repo, files | {".claude/commands/adr/new.md": PAGE}) == {"": "postmortems"}
    rfc = "- RFC PR: 1\n\n# Summary\n\n# Motivation\n\n# Options Considered\n"
    for path in files:
        (repo.root / path).unlink()
    assert found_in(repo, two("text", rfc)) == {"text": "proposals"}
