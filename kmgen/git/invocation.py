"""Read the options of the git command that is running a hook or a merge driver.

Git passes neither `--amend` nor `-X` on to them, so they are read from its process.
"""

import os
import re
import sys

from kmgen.git.repo import Repo, as_text

_MAX_ANCESTORS = 12
_SAVED_OPTIONS = ("rebase-merge/strategy_opts", "sequencer/opts")


def _command_line() -> list[str] | None:
    """Return the arguments of the nearest git process above this one. Only Linux tells."""
    if sys.platform != "linux":
        return None
    process = os.getppid()
    try:
        for _ in range(_MAX_ANCESTORS):
            with open(f"/proc/{process}/cmdline", "rb") as file:
                program, *arguments = as_text(file.read()).split("\0")
            if os.path.basename(program) == "git":
                return arguments
            with open(f"/proc/{process}/stat", "rb") as file:
                process = int(file.read().rpartition(b")")[2].split()[1])
    except OSError:
        pass
    return None


def is_amending(repo: Repo) -> bool:
    """Return whether the commit in progress will replace HEAD."""
    if (arguments := _command_line()) is not None:
        return "commit" in arguments and any(re.fullmatch("--am(en?|end)?", a) for a in arguments)
    # Where git's arguments can't be read, go by the author date, which an amended commit keeps.
    date = repo.environment.get("GIT_AUTHOR_DATE")
    return bool(date) and date == repo.ask(
        "log", "-1", "--no-show-signature", "--format=@%ad", "--date=raw"
    )


def is_fixup() -> bool:
    """Return whether the commit in progress is meant to be squashed into an earlier one."""
    arguments = _command_line() or ()
    return "commit" in arguments and any(re.match("--(fixup|squash)(=|$)", a) for a in arguments)


def favored_side(repo: Repo) -> str | None:
    """Return `ours` or `theirs` if the running merge has that strategy option."""
    # A rebase or cherry-pick that is continued has saved its options.
    saved = "\n".join(map(repo.state, _SAVED_OPTIONS))
    sides = re.findall(r"(?m)(?:^|[-\"'= ])(ours|theirs)\b", saved)
    option = r"\0(?:-X\0?|--strategy-option[=\0])(ours|theirs)(?=\0)"
    sides += re.findall(option, "\0".join(["", *(_command_line() or ()), ""]))
    return sides[-1] if sides else None
