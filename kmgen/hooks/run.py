"""Running a hook on the staged commit."""

from kmgen.core import paths
from kmgen.core.config import CONFIG_FILE, LOCK_FILE
from kmgen.core.regex_cache import REGEXES, cached_regexes
from kmgen.hooks.code_commit import check_code, linked_files, unchecked_notes
from kmgen.hooks.commit import Outcome, StagedCommit, Steps, read_commit
from kmgen.hooks.output import report, say, warn
from kmgen.workspace.membership import Membership


def run_hook(folder: str, steps: Steps) -> Outcome:
    commit = read_commit(folder)
    if steps.check and commit.breaks_config:
        say(f"error: {commit.config_error}")
        return "errors"
    config_problems = commit.workspace.config.unsupported
    if config_problems:
        steps = Steps(check="scan" if steps.check else None)

    if not _touches_notes(commit):
        findings = check_code(commit) + unchecked_notes(commit) if steps.check == "rules" else []
        return "passed" if report(findings) else "errors"

    for problem in config_problems if steps.check else ():
        warn(f"{problem} Until then, notes are only scanned for secrets.")
    with cached_regexes(commit.workspace.cache(REGEXES)):
        # Most commits touch only code, and must not wait for the Markdown parser to be imported.
        from kmgen.hooks.notes_commit import run_steps

        return run_steps(commit, steps)


def _touches_notes(commit: StagedCommit) -> bool:
    touched, folders = commit.change.touched, commit.workspace.dirs
    if CONFIG_FILE in touched or LOCK_FILE in touched:
        return True
    if any(paths.is_within_any(path, filter(None, folders)) for path in touched):
        return True
    if "" not in folders:
        return False
    # A collection at the repository's root holds only Markdown and the files that it embeds.
    members = Membership(commit.workspace)
    if any(members.is_document(path) or members.is_private(path) for path in touched):
        return True
    return any(map(linked_files(commit).get, touched))
