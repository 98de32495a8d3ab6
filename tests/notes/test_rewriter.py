import pytest

from kmgen.notes.document import Document
from kmgen.notes.links import rewriter
from kmgen.notes.links.finder import markdown_links


@pytest.mark.parametrize(
    ("source", "as_text", "unlinked"),
    [
        ("[**a**](x.md)", "a", "**a**"),
        ("[![alt](https://example.com/a.png) b](x.md)", "b", "![alt](https://example.com/a.png) b"),
        (r"[\*a](x.md 'title')", r"\*a", r"\*a"),
    ],
)
def test_removing_a_link(source, as_text, unlinked):
    reference, link = next(markdown_links(Document(source), "a.md"))
    assert rewriter.rewrite(source, [rewriter.as_text(source, reference)]) == as_text
    assert rewriter.rewrite(source, rewriter.unlink(source, reference, link)) == unlinked


def test_unlinking_removes_a_shared_definition_once():
    source = "[a][q] [q]\n\n[q]: x.md\n"
    links = markdown_links(Document(source), "a.md")
    splices = [splice for each in links for splice in rewriter.unlink(source, *each)]
    assert rewriter.rewrite(source, splices) == "a q\n\n\n"
