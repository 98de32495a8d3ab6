"""Update the labels that are a file's name or a record's number. Other labels are prose."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.text import Splice
from kmgen.notes import markup, names
from kmgen.notes.document import Document
from kmgen.notes.links.definitions import Definition, find_definitions, label_key
from kmgen.notes.links.finder import definition_key, percent_decode
from kmgen.notes.markdown import Reference, Span
from kmgen.notes.note import WIKI, Link

Reword = Callable[[str], str]


class Rewording(NamedTuple):
    """What happens to one link: its `address` changes, as its target moves from `old` to `new`."""

    link: Link
    address: Splice | None
    old: str
    new: str
    renumber: Reword | None

    def of(self, label: str, *, is_name: bool = False) -> str:
        """Return the new label. `is_name` says that it can't be an ordinary word."""
        bare = label.strip("`*")
        if self.address and self.link.place and bare == self.link.target and "/" in bare:
            return label.replace(bare, percent_decode(self.address.new))
        if bare == self.old and "/" in bare:
            return label.replace(bare, self.new)
        old, new = names.naming_stem(self.old), names.naming_stem(self.new)
        # In "the [cache](cache.md) is full", the label is a word of the sentence.
        is_word = paths.stem_of(label) == label == bare and not all(
            re.search(r"[-_\d]", each) for each in (old, new)
        )
        if paths.stem_of(bare) == old != new and (is_name or not is_word):
            ending = bare[bare.rfind(old) + len(old) :]
            before, _, after = label.rpartition(old + ending)
            is_safe = "`" in label or not re.search(r"[\[\]*<`]", new)
            return before + (new if is_safe else markup.escape(new)) + ending + after
        return self.renumber(label) if self.renumber else label


class Labels:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text
        self._done: set[int] = set()

    def splices(self, link: Link, rewording: Rewording) -> Iterator[Splice]:
        """Yield the changes to the labels of a link."""
        if link.start < 0 or link.start in self._done:
            return
        self._done.add(link.start)
        text = self._text
        if definition := self._definitions.get(link.start):
            yield from self._of_definition(definition, rewording)
        elif link.form == WIKI:
            if alias := re.compile(r"[^\[\]|\n]*\|([^\[\]\n]*)\]\]").match(text, link.end):
                yield from self._reworded(alias.span(1), rewording)
        else:
            before = max(link.start - 300, 0), link.start
            if label := re.compile(r"\[([^\[\]]*)\]\(\s*<?\Z").search(text, *before):
                yield from self._reworded(label.span(1), rewording)

    def _reworded(self, span: Span, rewording: Rewording) -> Iterator[Splice]:
        label = self._text[slice(*span)]
        if (new := rewording.of(label)) != label:
            yield Splice(*span, new)

    def _of_definition(self, definition: Definition, rewording: Rewording) -> Iterator[Splice]:
        uses = self._uses[definition.key]
        syntaxes = {use.syntax for use in uses}
        label = self._text[slice(*definition.label)]
        if "WikiLink" in syntaxes:
            name = re.split("[|#]", label)[0]
            new = rewording.of(name, is_name=True) + label[len(name) :]
        else:
            # Unless a link shows the definition's label, that is only an id.
            new = rewording.of(label) if syntaxes - {"Reference"} else label
        renames = new != label and label_key(new) not in self._keys
        if renames:
            self._keys.add(label_key(new))
            yield Splice(*definition.label, new)
        for use in uses:
            start = use.start + 1 + use.is_image
            if use.syntax == "Reference":
                middle = self._text.rfind("][", start, use.end)
                if "[" not in self._text[start:middle]:
                    yield from self._reworded((start, middle), rewording)
                if renames:
                    yield Splice(middle + 2, use.end - 1, new)
            elif use.syntax != "WikiLink" and renames:
                yield Splice(start, self._text.index("]", start), new)

    @cached_property
    def _definitions(self) -> dict[int, Definition]:
        """The definitions that count, by the offset of their address."""
        first = {each.key: each for each in reversed(find_definitions(self._document))}
        return {each.address[0]: each for each in first.values()}

    @cached_property
    def _keys(self) -> set[str]:
        return {each.key for each in self._definitions.values()}

    @cached_property
    def _uses(self) -> dict[str, list[Reference]]:
        uses = defaultdict(list)
        for reference in self._document.body.references:
            uses[definition_key(self._text, reference)].append(reference)
        return uses
