"""How well `list --json` reads real ADR folders, against model-labelled readings."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.harness import KMGEN, print_table, read_tsv, scratch

TARGETS = {
    "note or not": 99,
    "number": 99,
    "status": 98,
    "retired": 100,
    "date": 95,
    "successor": 90,
}


def main(data: Path) -> None:
    labels = read_tsv(data / "decisions" / "labels.tsv")
    scores: dict[str, list[bool]] = defaultdict(list)
    misses = []
    with scratch():
        repos = {label["repo"] for label in labels}
        listed = {repo: _list(data / "decisions" / repo.replace("/", "+")) for repo in repos}
    for label in labels:
        for field, expected, got in _readings(label, listed[label["repo"]]):
            scores[field].append(expected == got)
            if expected != got:
                misses.append(
                    f"- {label['repo']} {label['path']}: {field} {got}, labelled {expected}"
                )
    rows = [
        (
            field,
            f"{sum(scores[field])} of {len(scores[field])}",
            f"{sum(scores[field]) / len(scores[field]):.1%}",
            f"{target}%",
        )
        for field, target in TARGETS.items()
    ]
    print_table(("Field", "Right", "Share", "Target"), rows)
    print("\n".join(misses), end="\n\n")


def _list(folder: Path) -> dict[str, Any]:
    """In a copy, so that no repository around the data plays a part."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, Path(copy, "records"), copy_function=shutil.copyfile)
        command = [KMGEN, "list", "--json", "--dir", "records"]
        output = subprocess.run(command, cwd=copy, capture_output=True, check=True).stdout
    return {note["path"].removeprefix("records/"): note for note in json.loads(output)["notes"]}


def _readings(label: dict[str, str], notes: dict[str, Any]) -> list[tuple[str, object, object]]:
    note = notes.get(label["path"], {})
    readings: list[tuple[str, object, object]] = [
        ("note or not", label["is_note"] == "1", bool(note))
    ]
    if label["is_note"] != "1":
        return readings
    readings.append(
        ("number", int(label["number"]) if label["number"] else None, note.get("number"))
    )
    if label["status"]:
        readings.append(("status", label["status"], note.get("status") or "none"))
    if label["status"] in ("rejected", "deprecated", "superseded"):
        readings.append(("retired", label["status"], note.get("status")))
    if label["date"]:
        readings.append(("date", label["date"], note.get("date")))
    # `list` names a successor by its path, so one that was not copied can't be scored.
    if label["superseded_by"] and any(
        str(n["number"]) == label["superseded_by"] for n in notes.values()
    ):
        paths = (path.removeprefix("records/") for path in note.get("superseded_by", ()))
        readings.append(
            ("successor", [int(label["superseded_by"])], [notes[p]["number"] for p in paths])
        )
    return readings


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
