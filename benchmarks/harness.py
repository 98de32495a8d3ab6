"""What benchmarks share: a scratch HOME, corpora of any size, and timing side by side."""

import contextlib
import csv
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

KMGEN = os.path.join(sysconfig.get_path("scripts"), "kmgen")
BARE_PYTHON = (sys.executable, "-c", "pass")
RELEASE = "3534ee8"
"""The first release, which some targets are relative to."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak memory of the largest process."""


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder, with HOME and a git identity of its own."""
    saved = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve() / "home"
        home.mkdir()
        (home / ".gitconfig").write_text(
            "[user]\nname = Benchmark\nemail = benchmark@example.com\n"
            "[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
        )
        os.environ.update(HOME=str(home), XDG_CACHE_HOME=str(home / ".cache"))
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(KMGEN), saved["PATH"]])
        try:
            yield home.parent
        finally:
            os.environ.clear()
            os.environ.update(saved)


def run(folder: Path, *command: str, codes: Sequence[int] = (0,), stdin: bytes = b"") -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=given, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in codes:
            output.seek(0)
            raise SystemExit(f"{command} failed:\n{output.read().decode(errors='replace')[-3000:]}")
    return Cost(seconds, usage.ru_maxrss / (1024 if sys.platform == "linux" else 1024**2))


def side_by_side(cases: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    """The median time and the peak memory of each. They take turns, so noise hits all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in cases}
    for _ in range(rounds):
        for name, case in cases.items():
            costs[name].append(case())
    return {
        name: Cost(statistics.median(c.seconds for c in found), max(c.megabytes for c in found))
        for name, found in costs.items()
    }


def export(revision: str, folder: Path) -> Path:
    """Write this repository's files at a revision into a new folder."""
    folder.mkdir()
    run(Path(__file__).parents[1], "git", "archive", "--output", f"{folder}.tar", revision)
    run(folder, "tar", "-xf", f"{folder}.tar")
    return folder


def install_release(folder: Path) -> str:
    """Install the first release in an environment of its own, and return its command."""
    source = export(RELEASE, folder / "release")
    run(source, sys.executable, "-m", "venv", ".venv")
    run(source, str(source / ".venv/bin/pip"), "install", "--quiet", ".")
    return str(source / ".venv/bin/kmgen")


def read_tsv(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


def write(repo: Path, path: str, text: str) -> None:
    (repo / path).parent.mkdir(parents=True, exist_ok=True)
    (repo / path).write_text(text, "utf-8")


def copy_notes(source: Path, target: Path, count: int | None = None) -> None:
    """Copy a folder's Markdown files, going round again in new folders until there are `count`."""
    files = sorted(source.rglob("*.md"))
    for index in range(len(files) if count is None else count):
        lap, file = divmod(index, len(files))
        folder, *rest = files[file].relative_to(source).parts
        destination = target.joinpath(f"{lap}-{folder}" if lap else folder, *rest)
        destination.parent.mkdir(parents=True, exist_ok=True)
        destination.write_bytes(files[file].read_bytes())


def make_distinct(folder: Path) -> None:
    """Make each note its own blob, so that no cache serves one copy from another."""
    for index, file in enumerate(sorted(folder.rglob("*.md"))):
        file.write_bytes(file.read_bytes() + b"\nCopy %d.\n" % index)


def commit_all(folder: Path, message: str = "Add notes") -> None:
    run(folder, "git", "init", "-q")
    run(folder, "git", "add", "-A")
    run(folder, "git", "commit", "-q", "--no-verify", "-m", message)


def print_table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (heads, ["---"] * len(heads), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print()
