"""The CodeRule type: one entry of a note's `enforce` or `forbid`."""

from typing import NamedTuple

NO_IMPORT = "no_import"
NO_CODE = "no_code"
NO_TEXT = "no_text"
MUST_CONTAIN = "must_contain"
MUST_BE_NAMED = "must_be_named"
MUST_ALSO_CHANGE = "must_also_change"
FROZEN = "frozen"
FORBID = "forbid"
"""An entry of `forbid`. It is checked as NO_TEXT is, and reported as `forbidden-code`."""

_DEMANDS = {
    NO_IMPORT: "Do not import {}",
    NO_CODE: "Do not write code that matches {}",
    NO_TEXT: "Do not add a line that matches {}",
    MUST_CONTAIN: "Each file must contain {}",
    MUST_BE_NAMED: "Each file must be named {}",
    MUST_ALSO_CHANGE: "A change here must also change {}",
    FROZEN: "Files may be added, but never changed or removed",
}
ENFORCE_KINDS = tuple(_DEMANDS)
SYNTAX_KINDS = (NO_IMPORT, NO_CODE)
LINE_KINDS = (NO_TEXT, FORBID)


class CodeRule(NamedTuple):
    kind: str
    values: tuple[str, ...]
    """Modules, patterns or globs; none for FROZEN. A whole ast-grep rule is one JSON text."""
    line: int
    message: str = ""
    within: tuple[str, ...] = ()
    """The globs of `in`, which narrow the note's `governs`."""
    severity: str = "error"
    examples: tuple[str, ...] = ()
    is_whole_rule: bool = False
    """For NO_CODE, whether the value is a whole ast-grep rule and not a pattern."""

    @property
    def reported_as(self) -> str:
        """The rule of its findings, which is also the name in an exception."""
        return "forbidden-code" if self.kind == FORBID else "violated-decision"

    @property
    def summary(self) -> str:
        """The whole rule in a line of Markdown, for those who are about to change the code."""
        place = f", in {', '.join(map(_code, self.within))}" if self.within else ""
        return self.demand() + place + (f" ({self.message})" if self.message else "")

    def demand(self, values: tuple[str, ...] | None = None) -> str:
        """Say what the rule asks for, in a sentence with no full stop."""
        if self.is_whole_rule and self.examples:
            return f"Do not write code such as {_code(self.examples[0])}"
        joiner = " and " if self.kind == MUST_CONTAIN else " or "
        template = _DEMANDS[NO_TEXT if self.kind == FORBID else self.kind]
        wanted, others = values or self.values, ""
        if self.kind in (NO_IMPORT, MUST_BE_NAMED, MUST_ALSO_CHANGE) and _positive(wanted):
            negated = [value[1:] for value in self.values if value.startswith("!")]
            others = f", except {' and '.join(map(_code, negated))}" if negated else ""
            wanted = _positive(wanted)
        return template.format(joiner.join(map(_code, wanted))) + others


def _positive(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(value for value in values if not value.startswith("!"))


def _code(text: str) -> str:
    text = " ".join(text.split())
    return f"`` {text} ``" if "`" in text else f"`{text}`"
