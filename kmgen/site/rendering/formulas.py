"""LaTeX as MathML, which browsers draw with no script or font."""

import re
from functools import cache
from html import escape

from math_core import LatexError, LatexToMathML

from kmgen.site.rendering.sanitize import math_cleaner

# The converter recurses, and a formula that is nested deeply enough would crash the process.
_MAX_PARTS = 600
_TEXT = re.compile(r"\\text\w*\{[^{}]*\}")


def formula(latex: str, *, is_block: bool) -> str:
    """Return a formula as MathML, or as code if it can't be converted."""
    html = _mathml(latex, is_block) or f"<code>{escape(latex.strip())}</code>"
    # A wide formula scrolls, so the keyboard must reach it.
    return f'<span class="kg-math" tabindex="0">{html}</span>' if is_block else html


def _mathml(latex: str, is_block: bool) -> str | None:
    if sum(map(latex.count, "{\\^_")) > _MAX_PARTS:
        return None
    # MathJax, which GitHub and Obsidian use, accepts `\text{a_b}`.
    latex = _TEXT.sub(lambda text: re.sub(r"(?<!\\)_", r"\\_", text[0]), latex)
    try:
        mathml = _converter().convert_with_local_state(latex, displaystyle=is_block)
    except LatexError:
        return None
    return math_cleaner().clean(mathml)


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, max_expansions=50)
