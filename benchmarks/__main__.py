"""Runs every benchmark: `python -m benchmarks DATA`."""

import subprocess
import sys
from pathlib import Path

USAGE = "Give a folder that holds decisions/, til/ and til-queries.tsv. See docs/benchmarks.md."


def main(data: Path) -> None:
    if not (data / "til").is_dir():
        raise SystemExit(USAGE)
    failed = []
    for file in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        if "\ndef main(" in file.read_text("utf-8"):
            print(f"## {file.stem}\n", flush=True)
            # A process each, since a child's peak memory starts from its parent's.
            if subprocess.call([sys.executable, "-m", f"benchmarks.{file.stem}", data]):
                failed.append(file.stem)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(Path(*sys.argv[1:2]).resolve())
