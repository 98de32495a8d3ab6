"""Before Python 3.11.5, `(?:…)*+` can keep part of a failed repeat. `(?>…)*+` is right on all."""

import re
from pathlib import Path

import kmgen

TOKEN = re.compile(r"\\.|\[(?:\\.|[^]\\])+\]|\(\?>|\(|\)(?P<possessive>(?:[*+?]|\{[{\d,}]+)\+)?")


def unsafe_groups(line):
    opened = []
    for token in TOKEN.finditer(line):
        if token[0][0] == "(":
            opened.append(token)
        elif token[0][0] == ")" and opened:
            start = opened.pop()
            if token["possessive"] and start[0] != "(?>":
                yield start.start()


def test_an_unsafe_group_is_recognised():
    assert list(unsafe_groups(r"(?>[(]|\()*+ (?:a|b(?!c)){2,}+ (?:d)+")) == [13]


def test_each_group_with_a_possessive_quantifier_is_atomic():
    assert not [
        f"{file.name}: {line.strip()}"
        for file in Path(kmgen.__file__).parent.rglob("*.py")
        for line in file.read_text("utf-8").splitlines()
        if list(unsafe_groups(line))
    ]
