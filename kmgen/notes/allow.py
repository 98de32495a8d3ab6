"""Parse `kmgen: allow RULE reason` comments, in any kind of text file."""

import re

_COMMENT = r"(?:<!--|#|//|/\*|--|;|%%?)[ \t]*kmgen:[ \t]*allow[ \t]+([\w-]+)"


def allowed_lines(text: str) -> tuple[tuple[int, str], ...]:
    """Return a (line, rule) pair for each line on which a rule is silenced.

    A comment after other text covers that line. One on its own covers the next line of text,
    past the blank lines that formatters put after comments.
    """
    if "kmgen:" not in text:
        return ()
    allowed: list[tuple[int, str]] = []
    pending: set[str] = set()
    for number, line in enumerate(text.split("\n"), 1):
        comments = list(re.finditer(_COMMENT, line)) if "kmgen:" in line else []
        rules = {comment[1] for comment in comments}
        if comments and _stands_alone(line, comments[0]):
            pending |= rules
        elif line.strip():
            rules, pending = rules | pending, set()
        allowed += [(number, rule) for rule in sorted(rules)]
    return tuple(allowed)


def _stands_alone(line: str, comment: re.Match[str]) -> bool:
    before, after = line[: comment.start()], line.partition("-->")[2]
    return not before.strip(" \t>") and not after.strip()
