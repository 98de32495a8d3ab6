"""The people who wrote a commit, who are not always the author that git records."""

import re
from collections.abc import Iterable

from kmgen.git.repo import Repo, as_lines, as_text

_BOT = re.compile(
    r"(?i)\[bot\]|[-_ ]bot(?: <|@)|^github[- ]actions|<actions?@github\.com|^copilot <"
    r"|<noreply@anthropic\.com|<cursoragent@|^(?:dependabot|renovate|greenkeeper|mergify)\b"
)
_PERSON = r"[ \t]*([^<>\n]+<[^<>\n]*>)"


def is_bot(person: str) -> bool:
    """Return whether `Name <address>` is a bot's."""
    return bool(_BOT.search(person))


def writers(repo: Repo, commits: Iterable[str]) -> dict[str, list[str]]:
    """Map each commit to the names of its writers, after `.mailmap`. Bots are left out."""
    if not (request := as_lines(set(commits))):
        return {}
    query = ("--no-walk", "--stdin", "-z", "--no-show-signature", "--format=%H%n%an <%ae>%n%B")
    entries = as_text(repo.run("log", *query, stdin=request)).split("\0")[:-1]
    found = {id_: _people(*rest) for id_, *rest in (each.split("\n", 2) for each in entries)}
    people = list({person for each in found.values() for person in each})
    mapped = as_text(repo.run("check-mailmap", "--stdin", stdin=as_lines(people))).split("\n")
    names = {old: new.rpartition("<")[0].strip() for old, new in zip(people, mapped, strict=False)}
    return {id_: list(dict.fromkeys(names[p] for p in each)) for id_, each in found.items()}


def _people(author: str, message: str) -> list[str]:
    # `git merge --squash` records the merger, and lists the real authors in the message.
    if "Squashed commit of the following:" in message:
        squashed = set(re.findall(rf"(?m)^Author:{_PERSON}", message))
        if len(squashed) > 1:
            return []
        author = next(iter(squashed), author)
    if not is_bot(author):
        # Co-authors are not added: a squash lists everyone whose review suggestion was taken.
        return [author]
    credited = re.findall(rf"(?mi)^co-authored-by:{_PERSON}", message)
    return [person for person in credited if not is_bot(person)]
