import pytest

from kmgen.core import patterns
from kmgen.core.patterns import PatternError, spans, validate


def test_spans_are_offsets_in_characters():
    assert spans(r"CUST-\d{3}", "größe CUST-123, CUST-456") == [(6, 14), (16, 24)]


def test_anchors_match_at_each_line():
    assert spans(r"^import x$", "a\nimport x\nb") == [(2, 10)]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("a(b", "missing \\)"),
        ("*.py", "nothing to repeat"),
        ("(" * 3000 + ")" * 3000, "not a valid"),
        ("a{99999999999}", "too big"),
        ("((a{1000}){1000}){1000}", "repeats"),
        ("a{5000000}", "repeats"),
    ],
    ids=["open", "glob", "deep", "overflow", "nested counts", "huge count"],
)
def test_a_bad_pattern_is_refused_with_its_cause(pattern, cause):
    with pytest.raises(PatternError, match=cause):
        validate(pattern)
    with pytest.raises(PatternError, match=cause):
        spans(pattern, "text")


def test_many_small_counts_are_fine():
    pattern = r"\w{8}-\w{4}-\w{4}-\w{4}-\w{12}-(\d{3}\.){3}\w{40}\w{64}\w{1,100000}"
    text = f"aaaaaaaa-bbbb-cccc-dddd-{'e' * 12}-111.222.333.{'f' * 105}"
    validate(pattern)
    assert spans(pattern, text) == [(0, len(text))]


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_PER_SEARCH", 0.05)
    with pytest.raises(PatternError, match="did not finish"):
        spans("(a|aa)+$", "a" * 80 + "!")
