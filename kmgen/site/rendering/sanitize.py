"""Sanitize a note's HTML. It allows about what GitHub does, plus kmgen's own markup."""

import re
from collections.abc import Callable
from functools import cache

import nh3

ALERTS = ("note", "tip", "important", "warning", "caution")
_TAGS = """a abbr b bdo blockquote br caption cite code dd del details dfn div dl dt em figcaption
    figure h1 h2 h3 h4 h5 h6 hr i img input ins kbd li mark ol p pre q rp rt ruby s samp section
    small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var
    wbr"""
_ATTRIBUTES = {
    "*": "id title align dir lang",
    "a": "href name aria-label",
    "img": "src alt width height",
    "td": "colspan rowspan",
    "th": "colspan rowspan",
    "ol": "start type",
    "details": "open",
    "input": "checked",
    "pre": "data-block",
    "span": "data-block",
}
_ALERT_CLASSES = {"kg-alert", *(f"kg-alert--{kind}" for kind in ALERTS)}
_CLASSES = {
    "a": {"headerlink"},
    "details": _ALERT_CLASSES,
    "div": {"kg-tab", *_ALERT_CLASSES},
    "p": {"kg-alert__title", "kg-tab__title"},
    "summary": {"kg-alert__title"},
    "section": {"kg-footnotes"},
    "span": {"kg-missing"},
}
_MATH_TAGS = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATH_ATTRIBUTES = """accent accentunder columnspan depth display displaystyle form height largeop
    linethickness lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel
    stretchy style symmetric width"""
_MATH_STYLES = """border-left border-right border-top border-bottom justify-items padding-left
    padding-right text-align width"""
# One each, as nh3 would write several in a different order at every run.
_FIXED = {"input": {"type": "checkbox"}, "img": {"loading": "lazy"}}
# Left unclosed, as in prose about them, these would swallow the rest of the note.
_RAW_TEXT_TAG = re.compile(
    r"(?i)<(?=/?(?:script|style|title|textarea|xmp|iframe|noembed|noframes|noscript|plaintext"
    r"|template|select|svg|math)\b)"
)
# The theme finds its settings and toggles by these ids.
_THEME_IDS = re.compile(r"__(?:config|drawer|search|toc|consent|nav_.*|palette_.*)|kg-.*")


@cache
def math_cleaner() -> nh3.Cleaner:
    """Keep only MathML that lays a formula out: no link, id, colour or position."""
    return nh3.Cleaner(
        tags=set(_MATH_TAGS.split()),
        attributes={"*": set(_MATH_ATTRIBUTES.split())},
        filter_style_properties=set(_MATH_STYLES.split()),
    )


def escape_unsafe_tags(raw_html: str) -> str:
    return _RAW_TEXT_TAG.sub("&lt;", raw_html)


def sanitize(html: str, address: Callable[[str, str], str | None]) -> str:
    """Sanitize HTML. `address` maps each `href` and `src` value, or returns None to drop it."""

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name in ("href", "src"):
            return address(name, value)
        if name in ("id", "name"):
            return None if _THEME_IDS.fullmatch(value.lower()) else value.lower()
        return value

    clean = nh3.clean(
        html,
        tags=set(_TAGS.split()),
        attributes={tag: set(names.split()) for tag, names in _ATTRIBUTES.items()},
        attribute_filter=attribute,
        allowed_classes=_CLASSES,
        set_tag_attribute_values=_FIXED,
        url_schemes={"http", "https", "mailto", "tel"},
        link_rel=None,
    )
    return clean.replace(' type="checkbox">', ' type="checkbox" disabled aria-label="Done">')
