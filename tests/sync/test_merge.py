import pytest

from kmgen.generate import indexes
from kmgen.notes.blocks import markers
from kmgen.sync.merge import with_merged_blocks

A, B, C = (f"- [{name.upper()}]({name}.md)" for name in "abc")


def readme(lines):
    opening, closing = markers("index")
    block = f"\n{opening}\n{indexes.LAYOUT.render(lines)}{closing}\n" if lines else ""
    return f"# Notes\n{block}".encode()


def merge(*versions):
    return with_merged_blocks("README.md", versions, lambda: 1000)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ([A], [A, C], [A, B], [A, B, C]),
        ([A, B], [B], [A, B, C], [B, C]),
        ([A, B], [A], [B], []),
        ([], [B], [A], [A, B]),
        ([A], [f"{A} · **accepted**"], [f"{A} — Why"], [f"{A} · **accepted** — Why"]),
        ([A], [f"{A} — Ours"], [f"{A} — Theirs"], [f"{A} — Ours"]),
        ([A], [A.replace("-", "*")], [A, B], [A, B]),
    ],
)
def test_every_version_gets_the_merged_block(base, ours, theirs, expected):
    merged = merge(readme(base), readme(ours), readme(theirs))
    assert merged[0] == merged[2] == readme(expected)


def test_a_file_that_both_sides_added_keeps_its_empty_base():
    assert merge(b"", readme([A]), readme([B])) == [b"", readme([A, B]), readme([A, B])]


def test_a_hand_written_line_moves_below_the_block():
    _, ours, theirs = merge(readme([A]), readme([A, "Mine."]), readme([A, B]))
    assert (ours, theirs) == (readme([A, B]) + b"\nMine.\n", readme([A, B]))
