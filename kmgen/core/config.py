"""The settings in kmgen.toml."""

from collections.abc import Mapping
from typing import NamedTuple

CONFIG_FILE = "kmgen.toml"
FORMAT = 1
KINDS = ("lesson", "adr", "concept", "session", "note")
STATUSES = ("proposed", "accepted", "rejected", "deprecated", "superseded")


class KindSettings(NamedTuple):
    require: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()


class Config(NamedTuple):
    format: int = FORMAT
    dir: str = "knowledge"
    stamp: bool = True
    rebuild: str = "always"
    exclude: tuple[str, ...] = ()
    kinds: Mapping[str, KindSettings] = {}
    rules: Mapping[str, str] = {}
    patterns: tuple[tuple[str, str], ...] = ()
    """The names and regular expressions of `[scan.patterns]`."""
    site_sessions: bool = False
    recall_semantic: bool = False
    recall_model: str = ""
    recall_all: bool = False
    memory_budget: int = 2000
    not_understood: tuple[str, ...] = ()
    """Keys and formats from a newer kmgen. An error in commands, but a warning in the hook."""

    def of_kind(self, kind: str) -> KindSettings:
        return self.kinds.get(kind, KindSettings())
