"""Times a commit with three sources of 50 notes, beside the same commit with none.

Run from the repository's root: python -m benchmarks.sources FOLDER_OF_REAL_NOTES
"""

import itertools
import json
import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.commit import RULES, bodies, commit_next, edits_of, lessons, make_notes
from benchmarks.harness import KMGEN, commit_all, print_table, run, scratch, side_by_side, write

SOURCES, NOTES, LOCAL_NOTES, ROUNDS, TARGET = 3, 50, 100, 21, 1.15


def make_source(repo: Path, records: list[tuple[str, str, str]]) -> None:
    """Commit NOTES real records. The first has a rule for `src/`."""
    for number, (_, title, text) in zip(range(1, NOTES + 1), itertools.cycle(records)):
        rule = f"repos: ['acme/*']\n{RULES % number}" if number == 1 else ""
        front_matter = f"title: {json.dumps(title)}\nstatus: accepted\n{rule}"
        write(repo, f"docs/adr/{number:04}-record.md", f"---\n{front_matter}---\n{text}")
    commit_all(repo)


def main(data: Path) -> None:
    with scratch() as folder:
        alone, sourced = folder / "alone", folder / "sourced"
        make_notes(alone, data, LOCAL_NOTES)
        write(alone, "lib/app.py", "")
        run(alone, "git", "remote", "add", "origin", "https://example.com/acme/shop")
        shutil.copytree(alone, sourced)
        config, records = (sourced / "kmgen.toml").read_text("utf-8"), bodies(data / "decisions")
        for number in range(SOURCES):
            make_source(folder / f"source-{number}", records)
            config += f'\n[sources.source-{number}]\nurl = "../source-{number}"\n'
        write(sourced, "kmgen.toml", config)
        run(sourced, KMGEN, "fetch")
        commit_all(sourced)
        rows = []
        files = {
            "Code only": "lib/app.py",
            "Code that a rule of each source checks": "src/app.py",
            "A note": next(lessons(data, 1))[0],
        }
        for name, path in files.items():
            cases = {r.name: partial(commit_next, r, edits_of(r, path)) for r in (alone, sourced)}
            none, some = (cost.seconds for cost in side_by_side(cases, ROUNDS).values())
            rows.append(
                [name, f"{none * 1000:.0f}", f"{some * 1000:.0f}", f"{some / none:.2f}", TARGET]
            )
        print_table(["Commit", "No source, ms", "Three sources, ms", "Ratio", "Target"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
