"""Print what the Action's task needs from kmgen's dependencies, for action.yml to install.

It runs before any of them is installed.
"""

import os
import re
from collections.abc import Collection
from importlib import metadata

FOR_NOTES = (
    "detect-secrets",
    "gitpython",
    "pyromark",
    "pyyaml",
    "regex",
    "tomlkit",
    "webencodings",
)
"""All that `check` and `sync` import."""
_FOR_MCP = ("anyio", "mcp", "pydantic", "starlette", "uvicorn")


def for_task(task: str) -> list[str]:
    declared = _declared([""])
    if task == "build":
        return [line for name, line in declared.items() if name not in _FOR_MCP]
    return [declared[name] for name in FOR_NOTES]


def for_extras(extras: Collection[str]) -> list[str]:
    """Return the extras' own requirements. `kmgen[EXTRA]` would install all the others too."""
    return list(_declared(extras).values())


def _declared(extras: Collection[str]) -> dict[str, str]:
    """Map names to the requirements of these extras. The plain install's extra is ''."""
    found = {}
    for line in metadata.requires("kmgen") or ():
        requirement, *extra = re.split(r"""\s*(?:;|and) extra == ['"](.+)['"]$""", line)
        if "".join(extra) in extras:
            found[re.split(r"[^\w.-]", line)[0].lower()] = requirement
    return found


if __name__ == "__main__":
    print(*for_task(os.environ["KMGEN_TASK"]), sep="\n")
