"""Do what Asciidoctor's preprocessor does, since pandoc gets these parts wrong or lacks them."""

import re
from collections.abc import Iterator

INCLUDED = "kmgen-include"
"""The language of the code block that stands for an `include::`."""
_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```")
_COMPOUND = re.compile(r"={4,}|\*{4,}|_{4,}|--")
_CLOSING = "\0"  # Marks the end of a compound block, which pandoc misses after a blank line.
_ATTRIBUTE = re.compile(r":(!?)(\w[\w-]*)(!?):(?:[ \t]+(.*))?")
_CONDITION = re.compile(r"(ifdef|ifndef|ifeval|endif)::([^\s\[]*)\[(.*)\]")
_INCLUDE = re.compile(r"include::([^\[]+)\[.*\]")
_NOT_INCLUDED = r"(not included here: \1)"
_CELL_SPEC = re.compile(r"(?:\d*\.?\d+[*+])?[<^>]?(?:\.[<^>])?[adehlms]?")
_UNDERLINES = "=-~^+"


class Source:
    """A file without comments, conditions or includes, and with its attributes taken out."""

    def __init__(self, text: str) -> None:
        self.attributes: dict[str, str] = {}
        self.header: list[str] = []
        """The title, then any lines of authors and revision."""
        self._room = 10 * len(text) + 10_000
        lines = [line.rstrip() for line in text.split("\n")]
        body = "\n".join(self._body(list(self._included(lines))))
        self.body = "\n".join(part.rstrip("\n") for part in body.split(_CLOSING)) + "\n"

    def _included(self, lines: list[str]) -> Iterator[tuple[str, bool]]:
        """Yield each line that Asciidoctor would show, and whether to leave it as it is."""
        fence, before, is_hidden = "", "", False
        enclosing: set[str] = set()
        for line in self._under_conditions(lines):
            if fence:
                if not is_hidden:
                    yield line, True
                fence, before = "" if line == fence else fence, ""
            elif before == "[comment]" and not _VERBATIM.fullmatch(line):
                fence, is_hidden = line if _COMPOUND.fullmatch(line) else "", True
                before = before if line and not fence else ""
            elif _is_underline(line, before) and not enclosing:
                yield line, False
                before = ""
            elif _COMPOUND.fullmatch(line):
                enclosing ^= {line}
                yield from _paragraph_end(before)
                yield line if line in enclosing else _CLOSING + line, True
                before = ""
            elif _VERBATIM.fullmatch(line) or line.startswith("```"):
                fence = "```" if line[0] == "`" else line
                is_hidden = line[0] == "/" or before == "[comment]"
                yield from _paragraph_end(before)
                yield "" if is_hidden else line, True
            elif not line.startswith("//"):
                before = line
                if not (self._define(line) or line == "[comment]"):
                    yield self._expand(line), False

    def _under_conditions(self, lines: list[str]) -> Iterator[str]:
        conditions: list[bool] = []
        for line in lines:
            found = _CONDITION.fullmatch(line)
            text = self._apply(found, conditions) if found else line
            if all(conditions[-1:]) and (text or not found):
                yield text

    def _apply(self, found: re.Match[str], conditions: list[bool]) -> str:
        """Open or close a condition, or return the text of a one-line condition that holds."""
        kind, names, content = found.groups()
        if kind == "endif":
            del conditions[-1:]
            return ""
        defined = (name in self.attributes for name in re.split("[,+]", names.lower()))
        holds = (all(defined) if "+" in names else any(defined)) == (kind == "ifdef")
        if content and kind != "ifeval":
            return content if holds else ""
        # An expression is never evaluated, so its text may be private, and is left out.
        conditions.append(holds and kind != "ifeval" and all(conditions[-1:]))
        return ""

    def _define(self, line: str) -> bool:
        if found := _ATTRIBUTE.fullmatch(line):
            self.attributes[found[2].lower()] = self._expand(found[4] or "")
            if found[1] or found[3]:
                del self.attributes[found[2].lower()]
        return bool(found)

    def _expand(self, line: str) -> str:
        def value(found: re.Match[str]) -> str:
            text = self.attributes.get(found[1].lower(), found[0])
            # Attributes that repeat each other could otherwise fill the memory.
            self._room -= len(text)
            return text if self._room > 0 else found[0]

        return re.sub(r"(?<!\\)\{(\w[\w-]*)\}", value, line)

    def _body(self, lines: list[tuple[str, bool]]) -> Iterator[str]:
        in_table = in_header = has_begun = False
        for index, (line, is_verbatim) in enumerate(lines):
            if is_verbatim:
                has_begun = has_begun or bool(line)
                yield _INCLUDE.sub(_NOT_INCLUDED, line)
                continue
            below, is_delimiter = lines[index + 1] if index + 1 < len(lines) else ("", False)
            if _is_underline(below, line) and not is_delimiter:
                line = f"{'=' * (_UNDERLINES.index(below[0]) + 1)} {line}"
            elif index and _is_underline(line, lines[index - 1][0]):
                continue
            line = re.sub(r"^#{1,6}(?= \S)", lambda found: "=" * len(found[0]), line)
            # pandoc would take an item such as `* [option 1]` for a list of attributes.
            line = re.sub(r"^( *[-*.]+ +)(?=\[[^\[#].+\]$)(?!\[.\])", r"\1{empty}", line)
            is_title = not has_begun and line.startswith("= ")
            in_header = is_title or (in_header and len(self.header) < 3 and _is_byline(line))
            has_begun = has_begun or line[:1] not in ("", "[")
            in_table ^= line.startswith("|===")
            if in_header:
                self.header.append(line.removeprefix("= "))
            elif in_table:
                yield re.sub(
                    r"(?<![^\s|])[^\s|]*\|", _spaced_cell, _INCLUDE.sub(_NOT_INCLUDED, line)
                )
            else:
                yield f"\n{line}\n" if re.match(r"={1,6} \S", line) else _without_include(line)


def _paragraph_end(line: str) -> Iterator[tuple[str, bool]]:
    """Yield a blank line between text and a delimiter, which pandoc would read as more text."""
    if line and not re.fullmatch(r"\[.*\]|\.[^\s.].*|\+", line):
        yield "", True


def _is_byline(line: str) -> bool:
    return line[:1].isalnum() and not re.search(r"::|^[^\d:,]+: ", line)


def _is_underline(line: str, title: str) -> bool:
    is_rule = len(line) > 1 and line[0] in _UNDERLINES and not line.strip(line[0])
    return is_rule and title[:1].isalnum() and abs(len(line) - len(title)) < 2


def _without_include(line: str) -> str:
    found = _INCLUDE.fullmatch(line)
    return f"\n[source,{INCLUDED}]\n----\n{found[1]}\n----\n" if found else line


def _spaced_cell(found: re.Match[str]) -> str:
    """Keep pandoc from reading the `s` of `|Status|` as the next cell's style."""
    word, follows_bar = found[0][:-1], found.string.endswith("|", 0, found.start())
    is_spec = not follows_bar and _CELL_SPEC.fullmatch(word)
    return found[0] if is_spec or word.endswith("\\") else f"{word} |"
