"""Strip scripts and external references from SVG files, which browsers open as pages."""

import re
from xml.etree import ElementTree

_SVG, _XHTML = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xhtml}"
_SVG_TAGS = """svg g defs symbol use switch title desc a path rect circle ellipse line polyline
    polygon text tspan textPath image marker pattern mask clipPath linearGradient radialGradient
    stop filter style foreignObject view"""
# Diagram editors put their labels in HTML.
_HTML_TAGS = (
    "div span p b i u s em strong br font sub sup ul ol li table tbody tr td th code pre hr"
)
_ALLOWED = {_SVG + name for name in _SVG_TAGS.split()} | {
    _XHTML + name for name in _HTML_TAGS.split()
}
_ADDRESSES = ("href", "src", "base", "background", "ping")
_OWN_ADDRESS = r"#|data:(?:image/(?:png|jpe?g|gif|webp)|font/|application/(?:x-)?font)"
_FETCH = re.compile(rf"""(?i)@import|image-set|\\|url\((?![\s'"]*(?:{_OWN_ADDRESS}))""")

ElementTree.register_namespace("", _SVG[1:-1])
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def safe_svg(data: bytes) -> bytes | None:
    """Return the sanitized SVG, or None if it is not well-formed."""
    try:
        root = ElementTree.fromstring(data)
        if root.tag != f"{_SVG}svg":
            return None
        _clean(root)
        return bytes(ElementTree.tostring(root, encoding="utf-8"))
    except (ElementTree.ParseError, RecursionError, ValueError, LookupError):
        return None


def _clean(element: ElementTree.Element) -> None:
    is_style = element.tag == f"{_SVG}style"
    element[:] = [
        child
        for child in element
        if not is_style and (child.tag in _ALLOWED or child.tag.startswith(f"{_SVG}fe"))
    ]
    if is_style:
        element.text = _without_fetches(element.text or "")
    for key, value in list(element.attrib.items()):
        name = key.rpartition("}")[2].lower()
        if name.startswith("on") or (name in _ADDRESSES and not re.match(_OWN_ADDRESS, value)):
            del element.attrib[key]
        else:
            element.attrib[key] = _without_fetches(value)
    for child in element:
        _clean(child)


def _without_fetches(css: str) -> str:
    """Make each declaration that would fetch a URL invalid, so that browsers skip it."""
    return _FETCH.sub(lambda found: "none(" if found[0].endswith("(") else "!", css)
