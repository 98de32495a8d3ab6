"""A parsed Markdown file, for code that needs more detail than a Note has."""

import re
from functools import cached_property

from kmgen.core.config import NO_TEAM_WORDS, TeamWords
from kmgen.core.text import line_finder
from kmgen.notes.blocks import find_blocks
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.markdown import Heading, Span, blank_out, parse_body


class Document:
    def __init__(self, text: str, words: TeamWords = NO_TEAM_WORDS) -> None:
        """`text` has LF line ends, as `core.text.decode` gives it."""
        self.text, self.words = text, words
        self.front_matter = read_front_matter(text).renamed(words.fields)
        self.body = parse_body(text, self.front_matter.body_start)
        code = [(0, self.front_matter.body_start), *self.body.code_blocks, *self.body.code_spans]
        self.blocks, self.block_problem = find_blocks(text, code)
        self.line_of = line_finder(text)

    def is_generated(self, offset: int) -> bool:
        return any(block.start <= offset < block.end for block in self.blocks)

    @cached_property
    def headings(self) -> list[Heading]:
        """The headings outside generated blocks."""
        return [heading for heading in self.body.headings if not self.is_generated(heading.start)]

    @cached_property
    def written(self) -> str:
        """The text after the front matter, without its generated blocks."""
        edges = [self.front_matter.body_start]
        for block in self.blocks:
            edges += [block.start, block.end]
        edges.append(len(self.text))
        return "".join(
            self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
        )

    @cached_property
    def prose(self) -> str:
        """The text with front matter, code blocks, comments and generated blocks blanked out."""
        hidden = [(0, self.front_matter.body_start), *self.body.code_blocks]
        hidden += [(block.start, block.end) for block in self.blocks]
        return blank_out(self.text, [*hidden, *self.comments])

    @cached_property
    def comments(self) -> list[Span]:
        """What no reader sees: HTML, Obsidian and MDX comments, and MDX's imports and exports."""
        comment = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
        html = (
            each.span() for span in self.body.html for each in comment.finditer(self.text, *span)
        )
        return sorted([*html, *self.body.translation.hidden])

    @cached_property
    def sections(self) -> list[tuple[Heading, Span]]:
        """Each heading with the span of the text between it and the next heading."""
        ends = [heading.start for heading in self.headings[1:]] + [len(self.text)]
        return [(h, (h.end, end)) for h, end in zip(self.headings, ends, strict=False)]

    def with_subsections(self, heading: Heading) -> Span:
        later = (h for h in self.headings if h.start > heading.start and h.level <= heading.level)
        return heading.end, next((h.start for h in later), len(self.text))
