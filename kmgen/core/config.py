"""The settings in kmgen.toml."""

from collections.abc import Mapping
from typing import NamedTuple

CONFIG_FILE = "kmgen.toml"
LOCK_FILE = "kmgen.lock"
FORMAT = 2
"""The newest format, which `init` writes. A config with no `format` is at 1."""
DEFAULT_DIR = "knowledge"
KINDS = ("lesson", "adr", "concept", "session", "note")
STATUSES = ("proposed", "accepted", "rejected", "deprecated", "superseded")
FIELDS = (
    *("title", "status", "date", "created", "tags", "author", "authors", "summary", "kind"),
    *("number", "draft", "governs", "review_by", "related", "supersedes", "superseded_by"),
    *("amends", "amended_by", "acceptance", "contract", "touch_budget"),
)
"""The fields that one of the team's own keys may stand for."""


class TeamWords(NamedTuple):
    """`[statuses]` and `[fields]`, for the code that reads and writes notes."""

    statuses: tuple[tuple[str, str], ...] = ()
    fields: tuple[tuple[str, str], ...] = ()


NO_TEAM_WORDS = TeamWords()


class KindSettings(NamedTuple):
    require: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()


class SourceSettings(NamedTuple):
    """`[sources.NAME]`: another repository whose notes this one reads."""

    name: str
    url: str = ""
    rev: str = ""
    dir: tuple[str, ...] = ()
    publish: bool = False


class Config(NamedTuple):
    format: int = 1
    dirs: tuple[str, ...] = ()
    """The paths and globs of `dir`. Empty if it is not set."""
    name: str = ""
    stamp: bool = True
    rebuild: str = "always"
    indexes: bool = True
    """The `index` key. A tuple already has a method of that name."""
    backlinks: str = "all"
    exclude: tuple[str, ...] = ()
    statuses: tuple[tuple[str, str], ...] = ()
    """The team's own status words, as written, each with one of STATUSES."""
    fields: tuple[tuple[str, str], ...] = ()
    """The team's own front matter keys, as written, each with the field that it means."""
    links_roots: tuple[str, ...] = ()
    links_ignore: tuple[str, ...] = ()
    kinds: Mapping[str, KindSettings] = {}
    rules: Mapping[str, str] = {}
    patterns: tuple[tuple[str, str], ...] = ()
    """The names and regular expressions of `[scan.patterns]`."""
    sources: tuple[SourceSettings, ...] = ()
    site_sessions: bool = False
    site_filters: tuple[str, ...] = ()
    recall_semantic: bool = False
    recall_model: str = ""
    recall_all: bool = False
    memory_budget: int = 2000
    unsupported: tuple[str, ...] = ()
    """Keys and formats from a newer kmgen. An error in commands, but a warning in the hook."""

    @property
    def words(self) -> TeamWords:
        return TeamWords(self.statuses, self.fields)

    def of_kind(self, kind: str) -> KindSettings:
        return self.kinds.get(kind, KindSettings())
