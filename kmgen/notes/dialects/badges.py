"""Find the status in a badge: an image, or a component such as `<Badge text="…">`."""

import re
from collections.abc import Iterator

from kmgen.notes.dialects.team_words import is_status_word
from kmgen.notes.dialects.vocabulary import LABELS, fold
from kmgen.notes.document import Document
from kmgen.notes.markdown import Span

_BADGE = re.compile(
    r"!\[(?P<alt>[^\[\]\n]{0,80})\](?:\(<?(?P<url>[^()\s>]{1,500})|\[(?P<label>[^\[\]\n]{0,80})\])?"
    r"|<(?:img|\w{0,20}[Bb]adge)\s(?P<attributes>[^<>]{1,800})>"
)
_ATTRIBUTE = re.compile(r"""\b(src|alt|text|status|label)=["']([^"']+)""")
# Each has the badge's label and its message. In shields.io's, `--` is a hyphen.
_ADDRESSES = (
    re.compile(r"/badge/(?P<label>[^/]+)/(?P<text>[^/?.]+)"),
    re.compile(r"/badge/(?:(?P<label>(?:[^-/?]|--)*)-)?(?P<text>(?:[^-/?]|--)+)-[^-?]+(?:\?|$)"),
    re.compile(r"\?(?:(?=.*?\blabel=(?P<label>[^&]*)))?.*?\b(?:message|status)=(?P<text>[^&]+)"),
    re.compile(r"(?i)(?:^|/)(?:(?P<label>status|adr)[-_])?(?P<text>[^/.]+)\.(?:svg|png)$"),
)
_ALT = re.compile(r"(?:(?P<label>[^:：]{2,20}(?=[:：])|(?i:status|adr))[:： -]+)?(?P<text>.+)")
_RECORD_LABEL = r"(?:m?adr|rfc|rfd|kep|decision|proposal)(?: \d+)?(?: status)?"


def status_badges(document: Document, span: Span, *, labelled: bool) -> Iterator[list[Span]]:
    """Yield each place where a badge gives a status, starting with the one that readers see.

    Unless `labelled` as the status, a badge must say so itself, since it may be about a build.
    """
    for badge in _BADGE.finditer(document.prose, *span):
        parts = [part for part in _parts(document, badge) if part]
        labels = [fold(badge_text(part["label"] or "")) for part in parts]
        says_status = any(LABELS.get(label) == "status" for label in labels)
        is_about_record = any(re.fullmatch(_RECORD_LABEL, label) for label in labels)
        is_bare = not any(labels) and any("/badge/" in part[0] for part in parts)
        if labelled or says_status or is_about_record or is_bare:
            places = [
                part.span("text")
                for part, label in zip(parts, labels, strict=True)
                if is_status_word(badge_text(part["text"]), document.words)
                or LABELS.get(label) == "status"
            ]
            yield from filter(None, [places])


def badge_text(source: str) -> str:
    """Decode the spaces of a badge's address."""
    return re.sub(r"%20|[_+]", " ", source).replace("--", "-")


def _parts(document: Document, badge: re.Match[str]) -> Iterator[re.Match[str] | None]:
    """Yield the label and message in the badge's address, then those in its text."""
    prose = document.prose
    if badge["attributes"]:
        found = list(_ATTRIBUTE.finditer(prose, *badge.span("attributes")))
        addresses = [each.span(2) for each in found if each[1] == "src"]
        texts = [each.span(2) for each in found if each[1] != "src"]
    else:
        addresses, texts = [badge.span("url")] if badge["url"] else [], [badge.span("alt")]
        if not addresses:
            name = re.escape(badge["label"] or badge["alt"])
            definition = re.search(rf"(?im)^\[{name}\]: *<?([^\s>]{{1,500}})", prose)
            addresses = [definition.span(1)] if definition else []
    for address in addresses:
        yield next(filter(None, (each.search(prose, *address) for each in _ADDRESSES)), None)
    yield from (_ALT.match(prose, *text) for text in texts)
