"""The commits that a note is made from, with their messages masked."""

from typing import NamedTuple

from kmgen.codelinks.file_kinds import is_source_file, is_test_file
from kmgen.core.errors import KmgenError
from kmgen.git import commits
from kmgen.git.authors import is_bot
from kmgen.git.commits import Commit
from kmgen.git.repo import Repo, find_repo
from kmgen.importers.commits import signals
from kmgen.importers.commits.message import Message, Paragraph, masked, parse
from kmgen.sensitive.scanner import Patterns
from kmgen.workspace.collection import PROJECT
from kmgen.workspace.workspace import Workspace

MAX_COMMITS = 100
_MAX_MESSAGE_CHARACTERS = 200_000


class Selection(NamedTuple):
    repo: Repo
    commits: list[tuple[Commit, Message]]
    """Oldest first."""
    files: list[str]
    """The changed files: source code, then its tests, then the rest."""
    is_partial: bool
    """Whether a shallow or partial clone can't tell what one of the commits changed."""

    @property
    def main(self) -> Message:
        """The message that names the change: a merge's own, or else the most informative."""

        def rank(pair: tuple[Commit, Message]) -> tuple[float, ...]:
            commit, message = pair
            signal = signals.signal_of(message)
            return (
                not (signals.is_routine(message) or is_bot(commit.author)),
                bool(message.title),
                commit.is_merge and commit is self.commits[-1][0],
                signal.score if signal else 0,
                signals.is_fix(message),
            )

        return max(self.commits, key=rank)[1]

    @property
    def paragraphs(self) -> list[Paragraph]:
        return list(dict.fromkeys(p for _, message in self.commits for p in message.paragraphs))

    @property
    def explanation(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs)


def code_repo(workspace: Workspace, folder: str) -> Repo:
    """Return the repository to read. For personal or named notes, it is the one at `folder`."""
    if workspace.home.name != PROJECT and (here := find_repo(folder)):
        return here
    return workspace.require_repo("Reading commits")


def select(repo: Repo, revision: str, patterns: Patterns) -> Selection:
    """Read a commit, a merge with what it merged, or a range."""
    ids = commits.named_by(repo, revision)
    if not ids:
        raise KmgenError(f"'{revision}' holds no commits. Put the older end first: OLD..NEW.")
    if len(ids) > MAX_COMMITS:
        raise KmgenError(
            f"'{revision}' holds {len(ids):,} commits, and a note can be made from {MAX_COMMITS} "
            "at most. Name fewer, or run `kmgen mine` to find those that matter."
        )
    found = list(commits.read_commits(repo, ids))
    if long := [each for each in found if len(each.message) > _MAX_MESSAGE_CHARACTERS]:
        raise KmgenError(
            f"The message of {long[0].short} is over the limit of {_MAX_MESSAGE_CHARACTERS:,} "
            "characters. Leave out --from, and pass the part that matters as --body."
        )
    changes = commits.changed_files(repo, own_changes(found))
    files = {each.new for changed in changes.values() for each in changed}
    return Selection(
        repo,
        [(each, parse(masked(each.message, patterns))) for each in found],
        sorted(files, key=lambda path: (not is_source_file(path), is_test_file(path), path)),
        len(changes) < len(own_changes(found)),
    )


def own_changes(found: list[Commit]) -> list[str]:
    """Return the commits to take changes from. A merge only repeats others' changes."""
    return [each.id for each in found if not each.is_merge] or [each.id for each in found]
