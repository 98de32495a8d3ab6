"""User text in comments and summaries."""

from kmgen.github.summary import Writer


def test_a_file_name_that_is_not_utf8_can_be_written():
    assert Writer("", ()).text("caf\udce9") == "caf?"
