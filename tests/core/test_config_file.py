"""Reading kmgen.toml."""

from kmgen.core.config_file import parse_config


def test_a_comment_in_a_legacy_encoding_does_not_stop_the_config_from_loading():
    assert parse_config('# Café\r\ndir = "adr" # 5 €\r\n'.encode("cp1252")).dirs == ("adr",)


def test_a_folder_with_backslashes_is_the_same_on_every_system():
    config = parse_config(rb"dir = 'docs\adr'" + b"\n[sources.a]\nurl = 'a'\n" + rb"dir = ['x\y']")
    assert (config.dirs, config.sources[0].dir) == (("docs/adr",), ("x/y",))
