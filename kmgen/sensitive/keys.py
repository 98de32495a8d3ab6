"""Finds private keys. A BEGIN line without a key body is not reported."""

from collections.abc import Iterator

from kmgen.sensitive.text import Hit, Text, compiled
from kmgen.sensitive.values import is_plausible_token

# Between a key's lines: line ends, real or escaped, and quote, comment and string delimiters.
_GAP = r"""(?>\\{1,2}[nr]|<br ?/?>|(?://|\+)(?=\s)|[\s>#*"'`,\\]){0,200}+"""
_PEM = (
    r"BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?[ ]?-{0,5}(?:[^\n]{0,12}pragma: [^\n]{0,40})?"
    rf"(?>{_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,200}})*+"
    rf"(?P<body>(?>{_GAP}[A-Za-z0-9+/=]{{16,}}+)++)"
    rf"(?:(?:{_GAP}[A-Za-z0-9+/=]{{1,15}}+){{0,2}}{_GAP}-{{3,5}} ?END [A-Z0-9 ]{{1,40}}-{{0,5}})?"
)
_PUTTY = (
    r"Private-Lines: \d+(?P<body>(?>\s{1,40}[A-Za-z0-9+/=]{4,}+(?=\s|$))++)"
    r"(?:\s{1,40}Private-MAC: \w+)?"
)
_MIN_BODY_LENGTH = 40


def find_private_keys(text: Text) -> Iterator[Hit]:
    for match in text.matches(("begin ",), _PEM) + text.matches(("private-lines",), _PUTTY):
        lines = compiled("[A-Za-z0-9+/=]{16,}").findall(match["body"])
        if sum(len(line) for line in lines if is_plausible_token(line)) >= _MIN_BODY_LENGTH:
            dashes = text.before(match.start(), 5)
            start = match.start() - len(dashes) + len(dashes.rstrip("-"))
            yield Hit(start, match.end(), "private key")
