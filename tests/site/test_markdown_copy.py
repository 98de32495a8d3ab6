"""The Markdown copy of a note holds only what its page shows."""

import pytest

from kmgen.notes.document import Document
from kmgen.notes.note import PATH
from kmgen.site.rendering.markdown_copy import markdown_copy
from kmgen.site.rendering.targets import Destination

TARGETS = {(PATH, "b.md", ""): Destination("b/", "b.md")}


def copy(text):
    return markdown_copy(Document(text), "a.md", TARGETS, "")


@pytest.mark.parametrize(
    "hidden",
    [
        "[//]: # (SECRET)",
        '[comment]: <> "two\nlines SECRET"',
        "[//]: #\n  'SECRET'",
        "> - [SECRET]: b.md",
        "[unused]: https://example.com/SECRET",
        "[a][d]\n\n[d]:\n  SECRET.md\n  'SECRET'",
        "[a][d]\n\n[d]: b.md\n[d]: SECRET.md",
        "[[draft]]\n\n[draft]: inbox/SECRET.md",
        "<!-- [a][d] -->\n\n[d]: b.md 'SECRET'",
        "<video poster=SECRET.png src='SECRET.mp4'></video>",
    ],
)
def test_what_the_page_hides_is_not_in_the_copy(hidden):
    result = copy(f"# Café\n\n{hidden}\n\nEnd.\n")
    assert "SECRET" not in result and result.startswith("# Café\n") and result.endswith("End.\n")


@pytest.mark.parametrize(
    "text",
    [
        "[a][b] [web]\n\n[b]: b.md 'Title'\n[web]: https://example.com\n",
        "A paragraph goes on:\n[x]: y\n",
        "Text[^1]\n\n[^1]: Footnote\n",
        "```\n[//]: # (code)\n```\n",
    ],
)
def test_what_the_page_shows_stays(text):
    assert copy(text) == text
