"""Find comments, math, highlights and explicit anchors in the text outside code."""

import bisect
import re

from kmgen.notes.extensions import mdx
from kmgen.notes.translation import ANCHOR, ATTRIBUTES, DISPLAY_MATH, MATH, Mark, Translation

_ATTRIBUTE = r"""(?:[#.][\w:-]++|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'|[\w%.-]++))"""
_ATTRIBUTE_LIST = rf" *+{_ATTRIBUTE}(?> ++{_ATTRIBUTE})*+ *+\}}"
_SYNTAX = re.compile(
    # Looking ahead for a first character is far quicker than trying each form everywhere.
    r"(?=[%{\\\]:\[<$=^(])(?:"
    + "|".join(
        [
            r"(?P<comment>%%|\{\s*+/\*)",
            # Escapes and addresses hold none of this syntax.
            r"\\[^\w\s]|(?:\]\(|://)(?>[^\s()%]|%(?!%))*+|\[\[[^\[\]\n%]*+\]\]",
            rf"(?P<tag><[A-Za-z][\w.]*+(?=\s){mdx.ATTRIBUTES}/?>)",
            r"(?P<display>\$(?<![\w$]\$)\$(?!\$)(?>\\.|[^$<\n]|<(?!!--)|\n(?!#+ ))++\$\$(?!\$))",
            # `$5-$10` and `$HOME/$USER` are not math: more follows their second `$`.
            r"(?P<math>\$(?<![A-Za-z0-9$]\$)(?![\s$])(?>\\.|[^$\n\\])++(?<!\s)\$"
            r"(?:(?![A-Za-z0-9_${(])|(?=(?:th|s)\b)))",
            r"(?P<highlight>=(?<![=\w]=)=(?![\s=])(?>[^=\n]|=(?!=))++(?<!\s)==(?![=\w]))",
            # `^18` is a version, and `^C` a key.
            r"(?P<block>\^(?<!\S\^)(?!v?\d{1,4}\b)[A-Za-z0-9][A-Za-z0-9-]{2,}+(?=[ \t]*+$))",
            r"(?P<label>^\([\w:.-]++\)=(?=[ \t]*+$))",
            rf"(?P<attributes>\{{(?::|(?<=[)\]]\{{)|(?= *+[#.])){_ATTRIBUTE_LIST})",
        ]
    )
    + ")",
    re.MULTILINE,
)
_LITERAL_HTML = (
    r"(?is)<!--.*?(?:-->|\Z)|<(pre|code|script|style)\b[^<>]*+>[^<]*+"
    r"""|<div class=["']mermaid[^<>]*+>.*?(?:</div>|\Z)"""
)
_HIDDEN = "\0"


def find_inline(
    translation: Translation, code: list[tuple[int, int]], html: list[tuple[int, int]]
) -> None:
    text = translation.text
    literal = [
        each.span() for span in html for each in re.compile(_LITERAL_HTML).finditer(text, *span)
    ]
    replaced = [(start, end) for start, end, _ in translation.splices if text[start:end].strip()]
    masked, position = _masked(text, [*code, *literal, *replaced]), translation.start
    closers = [each.end() for each in re.finditer(r"\*/\s*+\}", text)]
    while found := _SYNTAX.search(masked, position):
        position = found.end()
        if found["comment"] == "%%":
            position = _hide(translation, found, _comment_end(masked, text, found.start()))
        elif found["comment"] and closers and position < closers[-1]:
            position = _hide(translation, found, closers[bisect.bisect(closers, position)])
        elif found["display"] or found["math"]:
            position = _math(translation, found)
        elif found["highlight"] and not re.search(r"%%|\$", found[0]):
            translation.replace(found.start(), found.start() + 2, "<mark>")
            translation.replace(position - 2, position, "</mark>")
        elif found["highlight"]:
            position = found.start() + 2
        elif found["tag"]:
            # Without its expressions, a JSX tag is HTML.
            for each in re.compile(mdx.EXPRESSION_ATTRIBUTE).finditer(masked, *found.span()):
                if "=" in each[0].partition("{")[0]:
                    translation.replace(*each.span())
        elif found["block"] or found["label"] or found["attributes"]:
            _anchor(translation, found)


def _masked(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        start, end = max(start, position), end - text.endswith("\n", start, end)
        if end > start:
            pieces += [text[position:start], _HIDDEN * (end - start)]
            position = end
    return "".join([*pieces, text[position:]])


def _comment_end(masked: str, text: str, start: int) -> int | None:
    """Return the end of Obsidian's `%%comment%%`, or None if this `%%` is ordinary text."""
    starts_line = not text[max(start - 80, 0) : start].rpartition("\n")[2].strip(" \t>")
    closer = masked.find("%%", start + 2)
    closer = text.find("%%", start + 2) if closer < 0 and starts_line else closer
    if closer < 0:
        # Obsidian hides the rest of the note. `%%time` is Jupyter's.
        return len(text) if starts_line and not text[start + 2 : start + 3].strip() else None
    if text[start - 1 : start].isdigit() and text[closer - 1].isdigit():
        return None
    ends_line = re.compile(r"%%[ \t]*(?:\n|\Z)").match(text, closer)
    return closer + 2 if starts_line or ends_line or "\n\n" not in text[start:closer] else None


def _hide(translation: Translation, opening: re.Match[str], end: int | None) -> int:
    if end is None:
        return opening.end()
    text, start = translation.text, opening.start()
    translation.hidden.append((start, end))
    # Docusaurus gives a heading its id so.
    if named := re.compile(r"\{/\* *#([\w-]+) *\*/\}").match(text, start, end):
        translation.replace(start, end, translation.token(Mark(ANCHOR, named[1])))
    else:
        # A blank line in its place would split a paragraph or a table.
        is_whole_line = text[start - 1 : start] == "\n" == text[end : end + 1]
        translation.replace(start, end + is_whole_line)
    return end


def _math(translation: Translation, found: re.Match[str]) -> int:
    """Replace a formula, and return where to search on."""
    width = 2 if found["display"] else 1
    source, masked = translation.text[slice(*found.span())], found[0][width:-width]
    latex = source[width:-width]
    if width == 2:
        starts_line = translation.text[found.start() - 1 : found.start()] in "\n \t>"
        # `$$` also rates a price, and is the shell's process id.
        is_math = bool(re.search(r"[\\^_=+{]|\A\S(?:.*\S)?\Z|\A *\n[^|]*\Z", latex)) and (
            "\n\n" not in latex or (starts_line and latex.lstrip(" ")[0] in "\n\\")
        )
        latex = re.sub(r"\n[ \t>]*", "\n", latex) if re.search(r"\n *>[^\n]*\Z", latex) else latex
    elif masked.strip(_HIDDEN):
        is_price = re.match(r"[\d.,]++[kKMB]?(?:[ /-]++(?:[A-Za-z]{2}|\|)|[,.;)] )", latex)
        is_math = not is_price and _HIDDEN not in masked
    else:
        is_math, latex = True, latex.strip("`")
    if not is_math or "%%" in masked or not re.search(r"[\w\\]", latex):
        return found.start() + width
    mark = Mark(DISPLAY_MATH if width == 2 else MATH, latex, source)
    translation.replace(*found.span(), translation.token(mark))
    translation.formulas.append(found.span())
    return found.end()


def _anchor(translation: Translation, found: re.Match[str]) -> None:
    if found["attributes"]:
        # Elsewhere, `{#if}` is a template's and `{.env}` a pattern.
        before = found.string[max(found.start() - 300, 0) : found.start()].rpartition("\n")[2]
        ends_line = re.compile(r"[ \t#]*(?:\n|\Z)").match(found.string, found.end())
        is_own = found[0][1] == ":" or before.lstrip()[:1] in ("#", "") or "#" in found[0][1:3]
        if not (before.endswith((")", "]", ":")) or (ends_line and is_own)):
            return
        named = re.search(r"[{: ]#([\w:-]+)", found[0])
        mark = Mark(ATTRIBUTES, named[1] if named else "", found[0])
    else:
        mark = Mark(ANCHOR, found[0].strip("^()="), found[0])
    translation.replace(*found.span(), translation.token(mark))
