"""Times a commit of 20 governed files under 50 rules, five on each file, beside the yardstick.

Run from the repository's root: python -m benchmarks.enforce
The code is copied from Python's standard library, so it needs no data.
"""

import itertools
import json
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.commit import YARDSTICK, use_framework
from benchmarks.harness import (
    KMGEN,
    Cost,
    commit_all,
    print_table,
    run,
    scratch,
    side_by_side,
    write,
)

PACKAGES, FILES_EACH, ROUNDS = 10, 2, 11
TARGET = 1.0
RULES = [
    {"no_import": "shop.infra"},
    {"no_import": "requests"},
    {"no_code": "time.sleep($$$)", "example": "time.sleep(1)"},
    {"no_text": r"FIXME\("},
    {"must_contain": "SPDX-License-Identifier"},
]
# With the rules' words in it, a file can't be ruled out without parsing it.
NEAR_MISS = "# Not shop.infra, requests, or time.sleep().\n"


def sources() -> Iterator[str]:
    """Yield real modules of 200 to 400 lines."""
    for file in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        text = file.read_text("utf-8")
        if 200 <= text.count("\n") <= 400 and "sleep" not in text:
            yield f"# SPDX-License-Identifier: PSF-2.0\n{text}"


def make_repo(repo: Path, header: str) -> list[str]:
    files, texts = [], itertools.cycle(sources())
    for number in range(PACKAGES):
        fields = f"status: accepted\ngoverns: [src/part{number}/]\nenforce: {json.dumps(RULES)}"
        note = f"---\ntitle: Rules of part {number}\n{fields}\n---\n"
        write(repo, f"knowledge/decisions/ADR-{number + 1:03}-rules.md", note)
        for index in range(FILES_EACH):
            files.append(f"src/part{number}/module{index}.py")
            write(repo, files[-1], header + next(texts))
    commit_all(repo)
    run(repo, KMGEN, "init")
    commit_all(repo)
    return files


def commit(repo: Path, files: list[str], line: str = "count = 1\n", code: int = 0) -> Cost:
    for path in files:
        with open(repo / path, "a", encoding="utf-8") as file:
            file.write(line)
    run(repo, "git", "add", "-A")
    return run(repo, "git", "commit", "-qm", "Change", codes=[code])


def main() -> None:
    with scratch() as folder:
        plain, parsed, yardstick = (folder / name for name in ("plain", "parsed", "yardstick"))
        files = make_repo(plain, "")
        make_repo(parsed, NEAR_MISS)
        shutil.copytree(plain, yardstick)
        use_framework(yardstick, f"{Path(sys.executable).as_posix()} empty.py")
        cases = {
            YARDSTICK: partial(commit, yardstick, files),
            "20 files that no rule governs": partial(commit, plain, [f"{n}.py" for n in range(20)]),
            "20 governed files": partial(commit, plain, files),
            "20 governed files, all parsed": partial(commit, parsed, files),
        }
        side_by_side(cases, 1)
        costs = side_by_side(cases, ROUNDS)
        commit(parsed, files[:1], "import requests\n", code=1)
    rows = [
        [name, f"{cost.seconds * 1000:,.0f}", f"{cost.seconds / costs[YARDSTICK].seconds:.2f}"]
        for name, cost in costs.items()
    ]
    print_table(["Commit", "ms", f"× the yardstick (target {TARGET})"], rows)


if __name__ == "__main__":
    main()
