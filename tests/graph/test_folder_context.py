"""What a note's neighbours say about it."""

import pytest

from tests.codelinks.notes import adr

PROMPT = "It should also say what else has to change."


@pytest.mark.parametrize(
    ("title", "summary"), [("ADR 0: Title", ""), ("0. Record architecture decisions", PROMPT)]
)
def test_the_text_of_a_template_is_no_summary(repo, title, summary):
    body = f"## Decision\n\n> {PROMPT}\n"
    repo.write("knowledge/decisions/adr-template.md", f"# {title}\n\n{body}")
    unfilled, filled = adr(repo, 1, body=body), adr(repo, 2, body="## Decision\n\nWe use a queue.")
    notes = repo.notes()
    assert (notes[unfilled]["summary"], notes[filled]["summary"]) == (summary, "We use a queue.")
