"""What a release produced in a test, kept so that later code can be held to it.

To record a new release, add its folder with `stored.txt`, and run
`RECORD_RELEASE=0.3 pytest tests/promises` on its code. That writes the recordings that the folder
lacks, and never replaces one.
"""

import json
import os
import re
import sys
from pathlib import Path

import yaml

_NOT_PROMISED = {"message", "notice", "score", "session_id"}


def split(text):
    """The files of a text in which each stands under a line `==> PATH`."""
    _, *parts = re.split(r"(?m)^==> (.+)\n", text)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def join(files):
    """The reverse of `split`, with what an editor or git would hide or change spelled out."""
    shown = (
        f"==> {path}\n{text}" + ("" if text.endswith("\n") else "<no line end>\n")
        for path, text in sorted(files.items())
    )
    return "".join(shown).replace("\r", "<CR>").replace("\ufeff", "<BOM>")


def answers(repo, commands):
    results = {each: repo.kmgen(*each.split(), "--json", code=None) for each in commands}
    return {each: {"exit": result.code, "json": result.json} for each, result in results.items()}


class Recordings:
    def __init__(self, release, repo, home):
        self._release = release
        self._places = {
            "@PROJECT@": repo.root.as_posix(),
            "@HOME@": home.resolve().as_posix(),
            "@SCRIPTS@": Path(sys.executable).parent.as_posix(),
        }

    def files(self, name, produce):
        """The files that `produce()` gave when the release ran it."""
        return split(self.text(name, lambda: join(produce())))

    def same_files(self, name, files):
        assert split(join(files)) == self.files(name, lambda: files)

    def same_values(self, name, values):
        """Every value is as it was. An object may have gained keys."""
        text = self.text(name, lambda: _as_yaml(_promised(values)))
        released = yaml.safe_load(text)
        assert _cut_to(released, values) == released

    def text(self, name, produce):
        file = self._release / name
        if os.environ.get("RECORD_RELEASE") == self._release.name and not file.exists():
            text = produce()
            for mark, place in self._places.items():
                text = text.replace(place, mark)
            file.write_bytes(text.encode())
        text = file.read_text("utf-8")
        for mark, place in self._places.items():
            text = text.replace(mark, place)
        return text


def _as_yaml(values):
    plain = json.loads(json.dumps(values))  # Without shared objects, YAML writes no anchors.
    return yaml.safe_dump(
        plain, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000
    )


def _promised(value):
    """`value` without what may change. A note's `reason` is prose, but an error's is a code."""
    if isinstance(value, dict):
        free = _NOT_PROMISED if "error" in value else {*_NOT_PROMISED, "reason"}
        free = {*free, "detail"} if "change" in value else free
        return {key: _promised(each) for key, each in value.items() if key not in free}
    return [_promised(each) for each in value] if isinstance(value, list) else value


def _cut_to(released, now):
    """`now`, without the keys that `released` lacks."""
    if isinstance(released, dict) and isinstance(now, dict):
        return {key: _cut_to(released[key], now[key]) for key in released if key in now}
    if isinstance(released, list) and isinstance(now, list):
        return [*map(_cut_to, released, now), *now[len(released) :]]
    return now
