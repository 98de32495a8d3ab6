import re

import pytest

from kmgen.core.cache import Cache
from kmgen.core.regex_cache import cached_regexes

PATTERNS = [
    (r"(?P<year>\d{4})-(\d\d)(?<!00)", 0),
    (r"(?i)straße|[\u2e80-\u9fff]++", re.MULTILINE),
    (rb"(?P<id>\$Id: \w+ \$)", re.DOTALL),
]


def compile_all():
    re.purge()
    return [(each := re.compile(*given), each.groupindex) for given in PATTERNS]


def test_a_later_run_gets_the_same_patterns_without_parsing_them(tmp_path, monkeypatch):
    expected = compile_all()
    with cached_regexes(Cache(str(tmp_path), "regexes")):
        assert compile_all() == expected
    with monkeypatch.context() as patch, cached_regexes(Cache(str(tmp_path), "regexes")):
        patch.setattr(re._parser, "parse", None)
        restored = compile_all()
    assert restored == expected
    assert restored[0][0].match("2024-05").lastindex == 2


def test_a_bad_pattern_raises_as_usual(tmp_path):
    with cached_regexes(Cache(str(tmp_path), "regexes")), pytest.raises(re.error):
        re.compile("(")
