"""Blocks of code: highlighted, or left for the browser to draw as a diagram."""

import re
from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import STANDARD_TYPES, _TokenType

DIAGRAM = '<pre class="kg-diagram">'
_MAX_HIGHLIGHTED = 50_000
_UNCOLOURED = ("", "w", "n", "nx", "err")
_ALIASES = {"yml": "yaml", "jsonc": "json", "json5": "json", "gradle": "groovy"}


def code_block(info: str, source: str) -> str:
    language = re.split(r"[\s{:,]", info.lower(), maxsplit=1)[0]
    if language == "mermaid":
        return f"{DIAGRAM}{escape(source)}</pre>"
    lexer = _lexer(language) if language and len(source) <= _MAX_HIGHLIGHTED else None
    inner = _highlighted(source, lexer) if lexer else escape(source)
    return f'<div class="highlight"><pre><code>{inner}</code></pre></div>'


def _highlighted(source: str, lexer: Lexer) -> str:
    """Highlight code. Pygments' formatter is avoided: it is slow and wraps every space."""
    pieces = []
    for style, tokens in groupby(lexer.get_tokens(source), lambda token: _style(token[0])):
        text = escape("".join([text for _, text in tokens]), quote=False)
        pieces.append(f'<span class="{style}">{text}</span>' if style else text)
    return "".join(pieces)


@cache
def _style(kind: _TokenType) -> str:
    name = next(STANDARD_TYPES[each] for each in reversed(kind.split()) if each in STANDARD_TYPES)
    return "" if name in _UNCOLOURED else name


@cache
def _lexer(language: str) -> Lexer | None:
    name = _ALIASES.get(language, language)
    return get_lexer_by_name(name, stripnl=False) if name in _languages() else None


@cache
def _languages() -> frozenset[str]:
    """For each name that it doesn't know, Pygments would search every installed package."""
    return frozenset(name for _, names, _, _ in get_all_lexers() for name in names)
