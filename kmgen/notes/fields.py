"""Read and validate the front matter fields that kmgen defines."""

import re
from typing import Any

from kmgen.core.config import KINDS
from kmgen.core.errors import nearest
from kmgen.core.finding import Finding, finding
from kmgen.notes.code_rule import FORBID, CodeRule
from kmgen.notes.dialects.dates import find_date
from kmgen.notes.document import Document
from kmgen.notes.enforce_field import EntryError, entries, read_entry
from kmgen.notes.front_matter import FieldNode

_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "")


class FrontMatterFields:
    """Collects Note fields in `values`. An invalid value is skipped and added to `findings`."""

    def __init__(self, document: Document, path: str) -> None:
        self._document, self._path, self._root = document, path, document.front_matter.root
        self.findings: list[Finding] = []
        self.title = self._text("title")
        self.kind = self._kind()
        self._check_types()
        governs, governs_line = self._governs()
        review_by, review_line = self._review_by()
        self.values: dict[str, Any] = {
            "draft": self._draft(),
            "stamped": bool((git := self._root.get("git")) and git.value),
            "governs": governs,
            "governs_line": governs_line,
            "repos": _texts(self._root.get("repos")),
            "touch_budget": self._globs("touch_budget"),
            "rules": self._forbid() + self._enforce(),
            "acceptance": self._prose("acceptance"),
            "contract": self._prose("contract"),
            "review_by": review_by,
            "review_line": review_line,
            "memory": self._memory(),
            "source": source.text if (source := self._root.get("source")) else "",
        }

    def _line(self, node: FieldNode) -> int:
        return self._document.line_of(node.key_start if node.key_start >= 0 else node.start)

    def _report(self, key: str, node: FieldNode, expected: str) -> None:
        message = f"`{key}` must be {expected}"
        self.findings.append(finding("invalid-field", self._path, self._line(node), message, key))

    def _text(self, key: str) -> str:
        node = self._root.get(key)
        if node and isinstance(node.value, list | dict):
            self._report(key, node, "a string. Put its value in quotes.")
        return " ".join(node.text.split()) if node else ""

    def _check_types(self) -> None:
        for key in ("status", "date", "created"):
            node = self._root.get(key)
            if key == "date" and node and node.get("created", "updated"):
                continue  # Material for MkDocs keeps several dates under this key.
            # Obsidian keeps a choice from a list as a list of one.
            if node and (isinstance(node.value, dict) or len(node.items) > 1):
                self._report(key, node, "a single value. Keep one.")
        tags = self._root.get("tags")
        if tags and any(isinstance(item.value, dict) for item in tags.items):
            self._report("tags", tags, "a list of words, such as `tags: [db, cache]`.")
        relations = self._root.get("relations")
        for item in relations.items if relations else ():
            if isinstance(item.value, dict) and item.get("type") and not item.get("target", "to"):
                self._report("relations", item, "a list of `{type: caused-by, target: NOTE}`.")

    def _kind(self) -> str | None:
        for key in ("kind", "type"):
            node = self._root.get(key)
            word = node.text.lower().replace("decision", "adr") if node else ""
            if word in KINDS and (key == "kind" or word == "adr"):
                return word
            # Other tools have a `kind` of their own, so only a likely typo is an error.
            if node and key == "kind" and (meant := nearest(word, KINDS, cutoff=0.75)):
                self._report(key, node, f"one of {', '.join(KINDS)}. Did you mean '{meant}'?")
        return None

    def _draft(self) -> bool:
        node = self._root.get("draft")
        if node is None or (
            node.text.lower() in _FALSE and not isinstance(node.value, list | dict)
        ):
            return False
        # When in doubt, a note stays private.
        if node.text.lower() not in _TRUE:
            self._report("draft", node, "true or false.")
        return True

    def _globs(self, key: str) -> tuple[str, ...] | None:
        node = self._root.get(key)
        if node is None or node.value is None:
            return None
        if not all(isinstance(item.value, str) for item in node.items):
            self._report(key, node, f'a list of globs, such as `{key}: ["src/queue/**"]`.')
        return _texts(node)

    def _governs(self) -> tuple[tuple[str, ...] | None, int]:
        if (node := self._root.get("governs")) and node.value is not None:
            return self._globs("governs"), self._line(node)
        # Other tools use these keys for globs, and many teams use them for plain words.
        for key in ("affects", "scope"):
            node = self._root.get(key)
            globs = tuple(
                glob for item in (node.items if node else ()) for glob in _foreign_globs(item)
            )
            if node and globs:
                return globs, self._line(node)
        return None, 0

    def _forbid(self) -> tuple[CodeRule, ...]:
        node = self._root.get("forbid")
        rules = []
        for item in node.items if node else ():
            pattern, message = item.get("pattern") or item, item.get("message")
            if isinstance(pattern.value, str) and pattern.value:
                advice = message.text if message else ""
                rules.append(CodeRule(FORBID, (pattern.value,), self._line(item), advice))
            else:
                self._report("forbid", item, "a list of `{pattern: 'REGEX', message: TEXT}`.")
        return tuple(rules)

    def _enforce(self) -> tuple[CodeRule, ...]:
        rules = []
        for entry in entries(self._root.get("enforce")):
            line = self._line(entry)
            try:
                rules.append(read_entry(entry, line))
            except EntryError as error:
                ending = "?" if "Did you mean" in str(error) else "."
                message = f"This `enforce` entry is not enforced: {error}{ending}"
                subject = f"enforce {entry.plain()}"
                self.findings.append(finding("invalid-field", self._path, line, message, subject))
        return tuple(rules)

    def _prose(self, key: str) -> str:
        return "; ".join(" ".join(text.split()) for text in _texts(self._root.get(key)))

    def _review_by(self) -> tuple[str | None, int]:
        node = self._root.get("review_by")
        if node is None or node.value in (None, ""):
            return None, 0
        date = find_date(node.text)
        if date is None or len(date.choices) != 1:
            self._report("review_by", node, "a real date, written as YYYY-MM-DD.")
            return None, 0
        return date.choices[0], self._line(node)

    def _memory(self) -> str:
        node = self._root.get("memory")
        if node and node.value and node.text.lower() not in ("pinned", "archived"):
            self._report("memory", node, "pinned or archived.")
            return ""
        return node.text.lower() if node else ""


def _texts(node: FieldNode | None) -> tuple[str, ...]:
    return tuple(item.text for item in node.items if item.text) if node else ()


def _foreign_globs(item: FieldNode) -> list[str]:
    if isinstance(item.value, dict):
        kind, pattern = item.get("type"), item.get("pattern", "path", "paths", "glob")
        if pattern is None or (kind and kind.text != "path"):
            return []
        negate = item.get("negate")
        return [
            ("!" if negate and negate.text in _TRUE else "") + each.text for each in pattern.items
        ]
    is_glob = (
        " " not in item.text and re.search(r"\*|/$|/.*[./]", item.text) and "://" not in item.text
    )
    return [item.text] if is_glob else []
