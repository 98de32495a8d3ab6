"""How often `govern --all` suggests the code that a team itself linked to a record.

`python -m benchmarks.govern REPO [FOLDER]` scores one repository. Given DATA, it scores each in
`DATA/repositories/`. In a copy, the team's links are first removed, with all comment lines.
"""

import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import KMGEN, commit_all, print_table, run, scratch
from kmgen.codelinks.citations import find_citations
from kmgen.codelinks.file_globs import CodeTree
from kmgen.codelinks.file_kinds import in_notes_folder, is_own_code
from kmgen.codelinks.stated import CITES, code_map
from kmgen.codelinks.written_globs import in_files_field
from kmgen.core import paths
from kmgen.core.globs import Globs
from kmgen.core.text import text_or_empty
from kmgen.graph.graph import Graph
from kmgen.workspace.choose import choose_workspace

COMMENT = re.compile(rb"\s*(?://|/\*|\*|#|--\s|<!--|\{/\*)")
GLOB_FIELDS = ("governs", "files", "affects", "scope")
HEADS = (
    *("Repository", "Records", "With a suggestion", "First glob right", "By chance"),
    *("Matches a linked file", "Median files", "Right, of those `--yes` writes", "Cold run"),
)


def main(given: Path, folders: list[str]) -> None:
    repos = [given] if (given / ".git").exists() else sorted(given.glob("repositories/*"))
    print_table(HEADS, [score(repo.resolve(), folders) for repo in repos])


def score(source: Path, folders: list[str]) -> tuple[object, ...]:
    with scratch() as folder:
        repo = folder / "repo"
        run(folder, "git", "clone", "-q", "--depth=1", source.as_uri(), str(repo))
        graph = Graph.load(choose_workspace(folders, user=False, named=None, start=str(repo)))
        code = source_files(graph)
        truth = team_links(graph, code)
        remove_links(graph, repo)
        command = [KMGEN, "govern", "--all", "--json"]
        command += [f"--dir={each}" for each in graph.workspace.dirs]
        cost = run(repo, *command)
        first, written = (_first_globs(repo, *command, *more) for more in ([], ["--yes"]))
    matched = {
        note: set(filter(Globs([first[note]]).matches, graph.snapshot.all_paths)) & code
        for note in truth.keys() & first.keys()
    }
    right = {note for note, files in matched.items() if is_right(files, truth[note][1])}
    sure = written.keys() & truth.keys()
    return (
        source.name,
        len(truth),
        len(matched),
        _share(len(right), len(truth)),
        f"{statistics.mean([len(near) / len(code) for _, near in truth.values()] or [0]):.0%}",
        _share(sum(bool(matched[note] & truth[note][0]) for note in matched), len(truth)),
        f"{statistics.median([*map(len, matched.values())] or [0]):g}",
        _share(len(sure & right), len(sure)),
        f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB",
    )


def is_right(matched: set[str], near: set[str]) -> bool:
    """Half of what a glob matches must be right, so that a wide glob gains nothing."""
    return bool(matched) and 2 * len(matched & near) >= len(matched)


def source_files(graph: Graph) -> set[str]:
    outside = (p for p in graph.snapshot.all_paths if not in_notes_folder(graph.workspace, p))
    return set(CodeTree(outside).files)


def team_links(graph: Graph, code: set[str]) -> dict[str, tuple[set[str], set[str]]]:
    """For each record in force: the files linked to it, and those or a citing file's neighbours."""
    # A report in JSON quotes records by the dozen, and is not code that follows them.
    links = [link for link in code_map(graph) if not link.code.endswith(".json")]
    truth = {}
    for path, note in graph.shared.items():
        citing = {link.code for link in links if link.note == path and link.reason == CITES}
        folders = {paths.folder_of(file) for file in citing}
        globs = note.governs or in_files_field(text_or_empty(graph.snapshot.content(path)))
        governed = set(filter(Globs(globs).matches, code))
        near = governed | {file for file in code if paths.folder_of(file) in folders}
        if near and graph.in_force(note):
            truth[path] = (governed | citing, near)
    return truth


def remove_links(graph: Graph, repo: Path) -> None:
    field = re.compile(
        rf"^(?:{'|'.join(GLOB_FIELDS)}):.*\n(?:[ \t\[\]-](?!--).*\n)*".encode(), re.M
    )
    for path in graph.snapshot.all_paths:
        file = repo / path
        if file.is_symlink() or not file.is_file():
            continue
        if path in graph.notes:
            file.write_bytes(field.sub(b"", file.read_bytes()))
        elif is_own_code(path):
            lines = file.read_bytes().split(b"\n")
            cites = {each.line for each in find_citations(b"\n".join(lines))}
            kept = (x for n, x in enumerate(lines, 1) if n not in cites and not COMMENT.match(x))
            file.write_bytes(b"\n".join(kept))
    commit_all(repo, "Remove the links")


def _first_globs(repo: Path, *command: str) -> dict[str, str]:
    output = subprocess.run(command, cwd=repo, capture_output=True, check=True).stdout
    return {each["note"]: each["globs"][0]["glob"] for each in json.loads(output)["suggestions"]}


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none"


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
