"""The `build` task: builds the site into site/."""

import subprocess
import sys

from kmgen.git import origin
from kmgen.git.repo import Repo
from kmgen.github import log


def build(repo: Repo, head: str) -> int:
    # Full history is needed to show when, and in which pull request, each note was merged.
    origin.unshallow(repo, head)
    with log.commands_off():
        # Use one stream, or the runner might read stderr after commands are enabled again.
        code = subprocess.call(
            [sys.executable, "-I", "-m", "kmgen", "build"], cwd=repo.root, stderr=subprocess.STDOUT
        )
    if code:
        log.error("The site was not built. See the log above for the cause.")
    return code
