"""Put a commit's explanation into a template's sections, in its own words."""

import re
from collections.abc import Sequence

from kmgen.authoring.templating import template_title
from kmgen.authoring.with_body import FIELD_SECTIONS
from kmgen.importers.commits.message import Paragraph, as_markdown
from kmgen.notes.dialects.outcomes import HEADINGS
from kmgen.notes.dialects.statements import section_meaning
from kmgen.notes.dialects.vocabulary import fold
from kmgen.notes.document import Document

_LABEL = re.compile(r"[#* ]{0,7}(?i:the )?([^\W\d][\w ]{1,24})(?::\*{0,2}\s+|[:*]*(?:\n|$))")
_OPENS = {
    "cause": r"(?:the )?(?:root )?cause\b|(?:this|that|it) (?:\w+ )?(?:because|due to|caused by)"
    r"|it turn(?:s|ed) out|the reason",
    "fix": r"(?:fix|solve|address|avoid|prevent)(?:ed)? (?:this |it |that )?by\b|to fix (?:this|it)"
    r"|the (?:fix|solution)\b|this (?:commit|patch|change|pr) (?!was|is|has)\w+s\b",
}
_INTRODUCES = ("problem", "issue", "bug", "description", "summary", "what", "why", "context")


def with_explanation(filled: str, paragraphs: Sequence[Paragraph]) -> str:
    """Return the template's sections. Those that the message says nothing of keep their prompts.

    Text goes in the first section, until a label or an opening such as "The fix is" says otherwise.
    """
    document = Document(filled)
    title = template_title(document)
    sections = [(h, span) for h, span in document.sections if h != title]
    writable = [h for h, _ in sections if section_meaning(h) not in FIELD_SECTIONS]
    if not writable:
        return "\n\n".join(map(as_markdown, paragraphs))
    meanings = {HEADINGS.get(fold(h.text).removesuffix("s")): h for h in reversed(writable)}
    by_meaning = {name: meanings[name] for name in _OPENS if name in meanings}
    placed: dict[int, list[str]] = {}
    current = writable[0]
    for paragraph in paragraphs:
        label = None if paragraph.is_code else _LABEL.match(paragraph.text)
        name = fold(label[1]) if label else ""
        target = by_meaning.get(HEADINGS.get(name, ""))
        if label and (target or (name in _INTRODUCES and not placed)):
            current, paragraph = target or current, Paragraph(paragraph.text[label.end() :])
        elif placed and not paragraph.is_code:
            opened = (k for k in _OPENS if re.match(_OPENS[k], paragraph.text, re.IGNORECASE))
            current = by_meaning.get(next(opened, ""), current)
        if paragraph.text:
            placed.setdefault(current.start, []).append(as_markdown(paragraph))
    parts = (
        [filled[h.start : h.end].strip(), *placed.get(h.start, [filled[slice(*span)].strip()])]
        for h, span in sections
    )
    return "\n\n".join(text for part in parts for text in part if text)
