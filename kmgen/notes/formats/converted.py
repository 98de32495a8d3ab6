"""A file in another format, as a Markdown document whose line numbers are the file's own."""

import bisect
import importlib
import re
from functools import cached_property

from kmgen.core import paths
from kmgen.core.config import TeamWords
from kmgen.core.text import line_finder
from kmgen.notes.document import Document
from kmgen.notes.formats.writing import NOT_INCLUDED, Converted
from kmgen.notes.formats.writing import ConversionError as ConversionError
from kmgen.notes.note import GUIDE, LABEL_PREFIX, NOTE, NUMBER, Link, Note

_WORD = re.compile(r"[^\W_]+")
_ADDED = re.compile(r'<a id="[^"]*"></a>|\]\([^()\s]*\)|\[![A-Z]+\]|^ *\d+\. |^ *```.*')
_RUN = 3
_MAX_BLOCK_LINES = 500


class ConvertedDocument(Document):
    def __init__(self, path: str, source: str, words: TeamWords) -> None:
        """Raises ImportError without the `formats` extra, or ConversionError."""
        name = "rst" if paths.other_format(path) == paths.RST else "asciidoc"
        converter = importlib.import_module(f"kmgen.notes.formats.{name}")
        try:
            self._converted: Converted = converter.convert(path, source)
        except RecursionError:
            raise ConversionError("it is nested too deeply") from None
        super().__init__(self._converted.markdown, words)
        self._source, own_line = source.split("\n"), line_finder(self.text)
        self.line_of = lambda offset: self.source_lines[own_line(offset) - 1]

    @cached_property
    def source_lines(self) -> list[int]:
        """For each line of the Markdown, the file's line that has its first words.

        Neither parser gives the position of every element, and pandoc gives none.
        """
        runs: dict[tuple[str, ...], list[int]] = {}
        for number, line in enumerate(self._source, 1):
            words = _WORD.findall(line.lower())
            for start in range(len(words)):
                for length in range(1, _RUN + 1):
                    runs.setdefault(tuple(words[start : start + length]), []).append(number)
        found, current, offset = [], 0, 0
        for line in self.text.split("\n"):
            words = _WORD.findall(_ADDED.sub(" ", line).lower())
            if offset < self.front_matter.body_start:
                found.append(runs.get(tuple(words[:_RUN]), [1])[0])
            else:
                places = runs.get(tuple(words[:_RUN]), [])
                index = bisect.bisect_right(places, current)
                current = places[index] if index < len(places) else current
                found.append(max(current, 1))
            offset += len(line) + 1
        return found

    def finish(self, note: Note) -> Note:
        """Correct a note that was read from the Markdown."""
        labels = "\n".join(sorted(self._converted.labels))
        links = tuple(map(self._as_written, note.links))
        lines = filter(None, self.text.split("\n"))
        only_includes = self.text.strip() and all(x.startswith(NOT_INCLUDED) for x in lines)
        if note.role == NOTE and only_includes:
            note = note._replace(role=GUIDE)  # It only shows a record that is kept elsewhere.
        return note._replace(labels=labels, links=links)

    def _as_written(self, link: Link) -> Link:
        line = link.line
        if link.form != NUMBER and link.target:
            # A link can be on a later line of its paragraph or table.
            words = _WORD.findall(paths.stem_of(link.target.removeprefix(LABEL_PREFIX)).lower())
            near = enumerate(self._source[line - 1 : line + _MAX_BLOCK_LINES], line)
            line = next((n for n, each in near if all(w in each.lower() for w in words)), line)
        link = link._replace(line=line, start=-1, end=-1)
        if link.target.startswith(LABEL_PREFIX):
            return link._replace(place="", definite=False)
        return link._replace(definite=False) if link.target in self._converted.uncertain else link
