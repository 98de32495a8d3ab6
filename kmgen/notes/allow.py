"""Parse `kmgen: allow RULE reason` comments, in any kind of text file."""

import re
from typing import NamedTuple

_COMMENT = r"(?:<!--|#|//|/\*|--|;|%%?|\.\.)[ \t]*kmgen:[ \t]*allow[ \t]+([\w-]+)"


class AllowComment(NamedTuple):
    """An exception to a rule."""

    line: int
    rule: str
    reason: str
    """Empty if the comment gives none."""
    covers: int
    """The line of text that it is about: its own, or the next if it stands alone."""


def allow_comments(text: str) -> list[AllowComment]:
    """Return the exceptions in a file's text, in order.

    A comment after other text covers that line. One on its own covers the next line of text,
    past the blank lines that formatters put after comments.
    """
    if not re.search(r"kmgen:[ \t]*allow", text):
        return []
    found: list[AllowComment] = []
    pending: list[AllowComment] = []
    for number, line in enumerate(text.split("\n"), 1):
        comments = list(re.finditer(_COMMENT, line)) if "kmgen:" in line else []
        ends = [*(each.start() for each in comments[1:]), len(line)]
        for comment, end in zip(comments, ends, strict=False):
            pending.append(AllowComment(number, comment[1], _reason(line[comment.end() : end]), 0))
        if line.strip() and not (comments and _stands_alone(line, comments[0])):
            found += [each._replace(covers=number) for each in pending]
            pending = []
    return found + [each._replace(covers=each.line) for each in pending]


def allowed_lines(text: str) -> tuple[tuple[int, str], ...]:
    """Return a (line, rule) pair for each line on which a rule is silenced."""
    comments = allow_comments(text)
    pairs = {(line, each.rule) for each in comments for line in (each.line, each.covers)}
    return tuple(sorted(pairs))


def _reason(rest: str) -> str:
    reason = re.split(r"-->|\*/", rest, maxsplit=1)[0].strip(" \t:-–—")
    # REASON is the placeholder in kmgen's own message.
    return reason if re.search(r"\w", reason) and reason != "REASON" else ""


def _stands_alone(line: str, comment: re.Match[str]) -> bool:
    before, after = line[: comment.start()], line.partition("-->")[2]
    # A brace opens a comment in JSX, and `///` is a comment too.
    return (not before.strip(" \t>/") or line.lstrip().startswith("{/*")) and not after.strip()
