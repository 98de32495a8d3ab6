"""Read the tags that Obsidian and Foam keep in a note's text."""

import re

from kmgen.notes.document import Document

_TAG = r"#[^\W\d][\w/-]{0,59}+"


def inline_tags(document: Document, stated: tuple[str, ...]) -> list[str]:
    """Return the new tags on lines of nothing else. In a sentence, `#general` may be a channel."""
    lines = re.findall(rf"\n({_TAG}(?> ++{_TAG})*+) *+(?=\n|\Z)", f"\n{document.prose}")
    # `#Context` is a heading that lacks its space.
    found = (tag[1:] for line in lines if " " in line or line.islower() for tag in line.split())
    known = {tag.casefold() for tag in stated}
    return list({tag.casefold(): tag for tag in found if tag.casefold() not in known}.values())[:30]
