"""How the work grows on error paths and mass changes, at ten times the size."""

import contextlib
import io
import os
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import commit_all, print_table, run, scratch, write
from kmgen.cli import app
from kmgen.hooks.commit import Steps
from kmgen.hooks.run import run_hook

SIZE = 200
COMMIT = "commit"
"""Stands for the check that the pre-commit hook runs."""
RECORD = "# {}. Use a queue\n\nStatus: Accepted\n\nDate: 2024-01-02\n\n{}\n"
Case = Callable[[Path, int], tuple[str, ...]]
"""Sets up a repository of a size, and returns the arguments to time."""


def _commit_records(repo: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        write(repo, f"knowledge/decisions/{name}", text)
    commit_all(repo)


def _linked(repo: Path, size: int) -> None:
    """Records that each link the first one, and a note of their own in `old/`."""
    body = "[the first](00001-r.md) [[part-{0}]] [a part](old/part-{0}.md)"
    files = {f"{n:05}-r.md": RECORD.format(n, body.format(n)) for n in range(1, size + 1)}
    _commit_records(repo, files | {f"old/part-{n}.md": f"# Part {n}\n" for n in range(1, size + 1)})


def _after_git(change: tuple[str, ...], *arguments: str) -> Case:
    def case(repo: Path, size: int) -> tuple[str, ...]:
        _linked(repo, size)
        run(repo / "knowledge" / "decisions", "git", *change)
        return arguments

    return case


def _one_page(section: str, *arguments: str) -> Case:
    def case(repo: Path, size: int) -> tuple[str, ...]:
        body = "\n\n".join(section.format(f"{n:04}") for n in range(size))
        _commit_records(repo, {"00001-r.md": RECORD.format(1, body)})
        return arguments or ("check",)

    return case


def _duplicates(repo: Path, size: int) -> tuple[str, ...]:
    # kmgen: allow cites-retired a made-up record
    files = {f"00007-r{n}.md": RECORD.format(7, f"{n}, unlike ADR-7") for n in range(size)}
    _commit_records(repo, files)
    return ("check",)


def _linked_code(repo: Path, size: int) -> tuple[str, ...]:
    (repo / "src").mkdir(parents=True)
    for n in range(size):
        (repo / "src" / f"{n:04}.py").touch()
    return _one_page("[x](../../src/{0}.py)")(repo, size)


def _stale_index(repo: Path, size: int) -> tuple[str, ...]:
    rows = "".join(f"- [{n}]({n:05}-r.md): Proposed\n" for n in range(size) if n % 3)
    files = {f"{n:05}-r.md": RECORD.format(n, "") for n in range(size)}
    _commit_records(repo, files | {"README.md": f"# Records\n\n{rows}"})
    return ("check",)


def _own_folder(repo: Path, size: int) -> tuple[str, ...]:
    images = "\n\n".join(f"![{n}]({n}.svg)" for n in range(size))
    files = {f"00001-r/{n}.svg": f"<svg>{n}</svg>" for n in range(size)}
    _commit_records(repo, files | {"00001-r/README.md": RECORD.format(1, images)})
    return "mv", "1", "00001-new"


_RENAME_ONE, _RENAME_ALL = ("mv", "00001-r.md", "00001-new.md"), ("mv", "old", "new")
_SECTION = "## Step {0} of ADR-1\n\n[x](#step-{0}-of-adr-1) [y][d{0}]\n\n[d{0}]: 00001-r.md"
CASES: dict[str, Case] = {
    "`git mv` of a record that all link": _after_git(_RENAME_ONE, COMMIT),
    "`git mv` of every linked note": _after_git(_RENAME_ALL, COMMIT),
    "The same, then `check --fix`": _after_git(_RENAME_ALL, "check", "--fix"),
    "`git rm` of every linked note": _after_git(("rm", "-qr", "old"), COMMIT),
    "`renumber` of a record that all link": _after_git(("status",), "renumber", "1"),
    "`mv` of a record with its files": _own_folder,
    "Headings, each with a wrong anchor": _one_page("## Step {0}\n\n[x](#stop-{0})"),
    "Broken links on one page": _one_page("[x](gone-{0}.md) <img src=gone-{0}.png>"),
    "Sections with code blocks": _one_page("## Status {0}\n\n```\n<!-- kmgen:index -->\n```"),
    "`renumber` of a page of headings": _one_page(_SECTION, "renumber", "1", "2"),
    "Records with one number": _duplicates,
    "Links to every file of one folder": _linked_code,
    "A stale hand-written index": _stale_index,
}


def run_in_process(repo: Path, arguments: tuple[str, ...]) -> None:
    """Run kmgen without Python's start-up, which would hide the growth."""
    output = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with (
        contextlib.chdir(repo),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        if arguments == (COMMIT,):
            as_expected = run_hook(str(repo), Steps("rules")) == "errors"
        else:
            as_expected = app.main(list(arguments)) in (0, 1)
    if not as_expected:
        raise SystemExit(f"{arguments} failed:\n{output.detach().getvalue().decode()}")


def _cpu_seconds(case: Case, size: int) -> float:
    with scratch() as folder:
        arguments = case(folder / "repo", size)
        started = sum(os.times()[:4])  # With git's time.
        run_in_process(folder / "repo", arguments)
        return sum(os.times()[:4]) - started


def main() -> None:
    rows = []
    for name, case in CASES.items():
        _cpu_seconds(case, 5)  # Pays for the imports.
        small, large = (_cpu_seconds(case, size) for size in (SIZE, 10 * SIZE))
        rows.append((name, f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f} ×"))
    print_table(("CPU time, no cache", f"{SIZE:,}", f"{10 * SIZE:,}", "Ratio"), rows)


if __name__ == "__main__":
    main()
