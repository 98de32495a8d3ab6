"""The first release beside this code, in two clones of a format 1 repository. Then its upgrade."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import KMGEN, commit_all, install_release, print_table, run, scratch

_NOTES = "docs/adr"
_BLOCK = re.compile(rb"<!-- kmgen:(\w+) -->.*?<!-- /kmgen:\1 -->", re.DOTALL)
_RULE_FILE = re.compile(r"/kmgen-.*-[0-9a-f]{8}\.")
_GOVERNING = 3


def main(data: Path) -> None:
    rows = []
    with scratch() as folder:
        release = install_release(folder)
        for source in sorted((data / "decisions").glob("*/")):
            start = folder / source.name / "start"
            shutil.copytree(source, start / _NOTES, copy_function=shutil.copyfile)
            rows.append((source.name, *compare(start, _NOTES, release)))
    heads = ("Folder", "Markdown files", "Merges with conflicts", "Files built differently")
    print_table((*heads, "Files that the upgrade changes", "Of those, outside blocks"), rows)


def compare(start: Path, notes: str, release: str) -> tuple[int, ...]:
    """Adopt the folder `notes` of the project `start`, share it, and return a row of counts."""
    _adopt(start, notes, release)
    clones = {start.with_name("old"): release, start.with_name("new"): KMGEN}
    run(start.parent, "git", "clone", "-q", "--bare", "start", "origin")
    for clone, kmgen in clones.items():
        run(start.parent, "git", "clone", "-q", "origin", clone.name)
        run(clone, kmgen, "install")
    old, new = clones
    conflicts, different = 0, set()
    for turn, (first, second) in enumerate(((old, new), (new, old))):
        for clone in clones:
            _commit_lesson(clone, f"{notes}/lessons-learned/{clone.name}-{turn}.md")
        conflicts += _exchange(first, second)
        built = [_after(clone, kmgen, "sync") for clone, kmgen in clones.items()]
        different |= _differing(*built)
    for path in sorted(different):
        print(f"Built differently: {start.parent.name}/{path}", file=sys.stderr)
    before, after = _after(new, KMGEN, "sync"), _after(new, KMGEN, "sync", "--upgrade")
    upgraded, lost = _differing(before, after), _differing(_written(before), _written(after))
    count = sum(path.startswith(f"{notes}/") and path.endswith(".md") for path in before)
    return count, conflicts, len(different), len(upgraded), len(lost)


def _adopt(start: Path, notes: str, release: str) -> None:
    """Set the project up with the release, with `MEMORY.md` and rule files."""
    (start / "worker.py").write_text("pass\n")
    commit_all(start)
    run(start, release, "init", "--dir", notes)
    run(start, release, "memory", "init")
    records = [
        file for file in sorted((start / notes).rglob("*.md")) if re.search(r"\d", file.name)
    ]
    for file in records[-_GOVERNING:]:
        # A record that the release can't edit is passed over.
        run(start, release, "govern", str(file.relative_to(start)), "worker.py", codes=(0, 2))
    for platform in ("claude-code", "copilot", "cursor"):
        run(start, release, "setup", platform)
    run(start, release, "sync")
    commit_all(start, "Adopt kmgen")


def _commit_lesson(clone: Path, path: str) -> None:
    file = clone / path
    file.parent.mkdir(exist_ok=True)
    header = '---\ngoverns: ["worker.py"]\n---\n'
    file.write_text(f"{header}# Lesson {file.stem}\n\nIt follows from ADR-2 and ADR-3.\n")
    run(clone, "git", "add", "-A")
    run(clone, "git", "commit", "-q", "-m", "Add a lesson")


def _exchange(first: Path, second: Path) -> bool:
    """Merge in `second` what `first` pushed, and share the result. Return if it had a conflict."""
    run(first, "git", "push", "-q")
    run(second, "git", "pull", "-q", "--no-rebase", "--no-edit", codes=(0, 1))
    is_unfinished = (second / ".git" / "MERGE_HEAD").exists()
    if is_unfinished:
        run(second, "git", "checkout", "--ours", ".")
        run(second, "git", "commit", "-qa", "--no-edit")
    run(second, "git", "push", "-q")
    run(first, "git", "pull", "-q", "--ff-only")
    return is_unfinished


def _after(clone: Path, *command: str) -> dict[str, bytes]:
    """Return the clone's files after a command, whose changes are then undone."""
    run(clone, *command)
    run(clone, "git", "add", "-A")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=clone, text=True)
    paths = [path for path in listed.split("\0") if (clone / path).is_file()]
    files = {path: (clone / path).read_bytes() for path in paths}
    run(clone, "git", "reset", "-q", "--hard")
    return files


def _differing(one: dict[str, bytes], other: dict[str, bytes]) -> set[str]:
    return {path for path, _ in one.items() ^ other.items()}


def _written(files: dict[str, bytes]) -> dict[str, bytes]:
    """Return what people wrote: no blocks, nor the space before one, rule files or `format`."""
    kept = {path: data for path, data in files.items() if not _RULE_FILE.search(path)}
    kept["kmgen.toml"] = re.sub(rb"(?m)^format = \d$", b"", kept["kmgen.toml"])
    return {path: _BLOCK.sub(b"", data).rstrip() for path, data in kept.items()}


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
