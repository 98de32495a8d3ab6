"""Find what an Antora reference leads to when no file is at its usual place."""

import re
from functools import cache

from kmgen.core import paths
from kmgen.core.text import text_or_empty
from kmgen.git.snapshot import Snapshot

_RESOURCE = r"((?:.*/)?modules)/([^/]+)/(pages|images|attachments)/(.+)"


class Antora:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._aliases = snapshot, cache(self._read_aliases)

    def target(self, place: str) -> str | None:
        if not (found := re.fullmatch(_RESOURCE, place)):
            return None
        modules, module, family, name = found.groups()
        if family == "pages":
            return self._aliases(modules).get(place)
        older = f"{modules}/{module}/assets/{family}/{name}"
        return older if self._snapshot.exists(older) else None

    def _read_aliases(self, modules: str) -> dict[str, str]:
        """Map each former path that a page lists in `:page-aliases:` to that page."""
        files = (p for p in self._snapshot.all_paths if paths.is_within(p, modules))
        pages = sorted(path for path in files if "/pages/" in path and path.endswith(".adoc"))
        aliases = {}
        for path, data in self._snapshot.contents(pages).items():
            stated = re.search(r"(?m)^:page-aliases:((?:.*\\\n)*.*)", text_or_empty(data))
            for alias in re.findall(r"[^\s,\\]+", stated[1]) if stated else ():
                *modules_named, name = alias.removesuffix(".adoc").split(":")
                module = "".join(modules_named[-1:]) or paths.below(path, modules).split("/")[0]
                aliases[f"{modules}/{module}/pages/{name}.adoc"] = path
        return aliases
