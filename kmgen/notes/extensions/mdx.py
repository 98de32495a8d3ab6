"""Recognize MDX's imports, exports and components. Nothing is evaluated."""

import re

from kmgen.notes.translation import CALLOUT, GROUP, TAB, Mark

_BRACES = r"\{[^{}]*+\}"
for _ in range(4):
    _BRACES = rf"\{{(?>[^{{}}]++|{_BRACES})*+\}}"
EXPRESSION_ATTRIBUTE = rf"\s(?:[\w:-]++=)?{_BRACES}"
ATTRIBUTES = rf"""(?>\s++(?:[\w:-]++(?:=(?:"[^"]*+"|'[^']*+'|{_BRACES}))?|{_BRACES}))*+\s*+"""
_HTML = r"(?i:details|summary|table|t[rdh]|div|span|img|br|hr|center|su[bp]|code|pre)\b"
COMPONENT = re.compile(
    rf"<(?P<closes>/?)(?!{_HTML})(?P<name>[A-Z]++[a-z][\w.]*+)"
    rf"(?P<attributes>{ATTRIBUTES})(?P<empty>/?)>"
)
_STATEMENT = re.compile(
    r"""import\s++(?:[\w$*{},\s]{1,2000}?\bfrom\s*+)?['"][^'"\n]++['"]"""
    r"|export (?:(?:const|let|var) [\w$]++ *+=|(?:default )?(?:async )?function[ \w]*+\("
    r"|default (?:[({]|[A-Z]\w*+;)|\{)"
)
_TOKEN = re.compile(r"""'[^'\n]*+'|"[^"\n]*+"|`[^`]*+`|[(\[{]|[)\]}]|\n[ \t]*+\n""")
_CALLOUTS = ("Admonition", "Alert", "Aside", "Callout")
_NAMED_CALLOUTS = ("Caution", "Danger", "Info", "Note", "Tip", "Warning")


def uses_components(text: str) -> bool:
    return bool(re.search(r"""<[A-Z]\w*+[\s/>]|from ['"]@(?:theme|site|docusaurus)/""", text))


def statement_end(text: str, start: int) -> int | None:
    """Return the end of the imports and exports that start here, if any do."""
    if not _STATEMENT.match(text, start):
        return None
    depth, blank = 0, None
    for found in _TOKEN.finditer(text, start, start + 20_000):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0][0] == "\n":
            if depth <= 0:
                return found.start()
            blank = blank or found.start()
            if text.startswith(("#", "import ", "export "), found.end()):
                break
    return blank or len(text)


def attribute(tag: re.Match[str], *names: str) -> str:
    """Return the first of these attributes whose value is a string."""
    patterns = (rf"""\s{name}=\{{?(["'])(.*?)\1""" for name in names)
    return next((found[2] for each in patterns if (found := re.search(each, tag[0]))), "")


def describe(tag: re.Match[str], parent: str) -> tuple[Mark, str]:
    """Return what a component is, and its title. `parent` is the tag around it."""
    name, title = tag["name"], attribute(tag, "label", "title")
    if name in ("TabItem", "Tab", "Tabs.Tab"):
        value = attribute(tag, "value", "name")
        # `<Tabs values={[{label: 'A', value: 'a'}]}>` may hold the labels.
        for entry in re.findall(r"\{[^{}]*\}", parent[:2000]) if value and not title else ():
            fields = dict(re.findall(r"""(\w+): *["']([^"']*)""", entry))
            title = fields.get("label", "") if fields.get("value") == value else title
        return Mark(TAB), title or value
    if name in _CALLOUTS or name in _NAMED_CALLOUTS:
        kind = name if name in _NAMED_CALLOUTS else attribute(tag, "type") or "note"
        return Mark(CALLOUT, kind), title
    return Mark(GROUP), title
