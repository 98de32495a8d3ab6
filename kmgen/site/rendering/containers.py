"""Call-outs and tabs as HTML. Without script, tabs are titled sections."""

import re
from html import escape

from kmgen.notes.translation import CALLOUT, END, TAB, TOKEN, Mark

# The types of MkDocs, Docusaurus, MyST and Obsidian, by the GitHub alert whose colour they take.
_TONES = {
    "tip": "tip hint success check done",
    "important": "important example question help faq",
    "warning": "warning attention",
    "caution": "caution danger error failure fail missing bug",
}
_TONE_OF = {name: tone for tone, names in _TONES.items() for name in names.split()}
_MARKER = re.compile(r"<p>\[!([\w -]{1,40})(?:\|[^\]\n]*)?\]([+-]?)(.*?)(?:(?:<br>)?\n|(</p>))")


class Containers:
    """Writes the opening and closing tags of one page's containers."""

    def __init__(self) -> None:
        self._closing_tags: dict[str, str] = {}

    def html(self, mark: Mark, heading: str) -> str:
        """`heading` is the mark's token, then the title as HTML."""
        if mark.kind == END:
            return self._closing_tags.pop(mark.value, "")
        title = re.sub(TOKEN, "", heading, count=1)
        token, title = heading[: len(heading) - len(title)], title.strip()
        if mark.kind == CALLOUT:
            opening, closing = _callout(mark.value, mark.fold, title)
        elif mark.kind == TAB:
            opening = f'<div class="kg-tab"><p class="kg-tab__title">{title or "Tab"}</p>\n'
            closing = "</div>\n"
        else:
            opening, closing = f"<div><p><b>{title}</b></p>\n" if title else "<div>", "</div>\n"
        self._closing_tags[token] = closing
        return opening


def quote_html(alert: str | None, inner: str) -> str:
    """Render a quote, which may be a GitHub alert or an Obsidian call-out."""
    if alert:
        return inner.join(_callout(alert, "", ""))
    if marker := _MARKER.match(inner):
        body = ("" if marker[4] else "<p>") + inner[marker.end() :]
        return body.join(_callout(marker[1], marker[2], marker[3].strip()))
    return f"<blockquote>{inner}</blockquote>\n"


def _callout(name: str, fold: str, title: str) -> tuple[str, str]:
    classes = f"kg-alert kg-alert--{_TONE_OF.get(name.lower(), 'note')}"
    title = title or escape(name.replace("-", " ").capitalize())
    if not fold:
        return f'<div class="{classes}"><p class="kg-alert__title">{title}</p>', "</div>\n"
    summary = f'<summary class="kg-alert__title">{title}</summary>\n'
    return f'<details class="{classes}"{" open" * (fold == "+")}>{summary}', "</details>\n"
