"""Times `fetch` and the site for many sources, beside the same notes in one folder.

Run from the repository's root: python -m benchmarks.sources_site FOLDER_OF_REAL_NOTES [SOURCES]
"""

import shutil
import sys
from pathlib import Path

from benchmarks.harness import KMGEN, commit_all, print_table, run, scratch
from benchmarks.site import corpus

NOTES = 50


def main(data: Path, count: int = 200) -> None:
    with scratch() as folder:
        single, hub = corpus(data / "til", folder / "single", count * NOTES), folder / "hub"
        notes, config = sorted((single / "knowledge").rglob("*.md")), ""
        for number in range(count):
            source = folder / f"source-{number}"
            for file in notes[number * NOTES : (number + 1) * NOTES]:
                (copy := source / file.relative_to(single)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                shutil.copy(file, copy)
            commit_all(source)
            config += f'[sources.{source.name}]\nurl = "../{source.name}"\npublish = true\n'
        (hub / "knowledge").mkdir(parents=True)
        (hub / "knowledge/about.md").write_text("# About\n", "utf-8")
        (hub / "kmgen.toml").write_text(config, "utf-8")
        commit_all(hub)
        costs = {"First fetch": run(hub, KMGEN, "fetch"), "Second fetch": run(hub, KMGEN, "fetch")}
        # Both builds start with nothing parsed.
        shutil.rmtree(single / ".git/kmgen", ignore_errors=True)
        shutil.rmtree(hub / ".git/kmgen/sources/parsed")
        costs["Site of one folder"] = baseline = run(single, KMGEN, "build")
        costs["Site of the sources"] = sourced = run(hub, KMGEN, "build")
        rows = [(name, f"{c.seconds:.1f} s", f"{c.megabytes:.0f} MB") for name, c in costs.items()]
        rows.append(
            ("Ratio of the sites (1.5, in 500 MB)", f"{sourced.seconds / baseline.seconds:.2f}", "")
        )
        print_table([f"{count} sources of {NOTES} notes", "Time", "Memory"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:]))
