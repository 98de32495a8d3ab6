"""Validate a note's front matter, blocks, dates and status."""

import re
from collections.abc import Iterator

from kmgen.core.finding import Finding, finding
from kmgen.notes.dialects.dating import DATE_FIELDS, date_in
from kmgen.notes.dialects.statements import ELSEWHERE, FRONT_MATTER, Statement
from kmgen.notes.dialects.status import StatedStatus, is_unfilled
from kmgen.notes.dialects.vocabulary import EMPTY_VALUES, fold
from kmgen.notes.document import Document
from kmgen.notes.markdown import blank_out

_PLACEHOLDER_LINE = r"(?m)^(?:[-*] |#+ )?(\{[A-Za-z][^{}\n:=\"]* [^{}\n=\"]*\})[ \t]*$"
_DATE_PLACEHOLDER = r"(?i)\b(?:yyyy|aaaa|jjjj)\b|\binsert\b|^[{\[<].*[}\]>]$"


def structure_problems(document: Document, path: str) -> Iterator[Finding]:
    if problem := document.front_matter.problem:
        line = document.line_of(problem.offset)
        yield finding("invalid-frontmatter", path, line, problem.message, problem.subject)
    if block := document.block_problem:
        message = f"{block.message} kmgen won't edit this file until it is fixed."
        yield finding("invalid-block", path, document.line_of(block.offset), message, block.name)
    if "#\u00a0" in document.text:
        for found in re.finditer("(?m)^#{1,6}\u00a0.*", document.prose):
            message = "This is not a heading: a no-break space follows `#`. Type a plain space."
            line = document.line_of(found.start())
            yield finding("invalid-field", path, line, message, found[0], as_warning=True)


def date_problems(document: Document, path: str, statements: list[Statement]) -> Iterator[Finding]:
    for each in statements:
        if each.field not in DATE_FIELDS or each.trust == ELSEWHERE:
            continue
        line, value, date = document.line_of(each.start), each.value[:60], date_in(each)
        fix = "Write it as YYYY-MM-DD."
        if not date and re.search(_DATE_PLACEHOLDER, value):
            yield finding(
                "placeholder", path, line, f"The date is still `{value}`. Fill it in.", "date"
            )
        elif date and not date.choices:
            message = f"`{value}` is not a valid date. {fix}"
            yield finding(
                "invalid-field", path, line, message, value, as_warning=each.trust != FRONT_MATTER
            )
        elif not date and each.trust == FRONT_MATTER and _must_be_date(document, each):
            message = f"`{value}` is not a date. {fix}"
            yield finding("invalid-field", path, line, message, value)


def _must_be_date(document: Document, statement: Statement) -> bool:
    """Whether a non-date here is an error. It is not for a bare year, `TBD` or `published`."""
    words = fold(statement.value)
    if re.search(r"\d{4}", words) or words in (*EMPTY_VALUES, "", "tbd", "todo", "unknown"):
        return False
    nodes = (document.front_matter.root.get(key) for key in ("date", "created"))
    return any(node and node.text == statement.value for node in nodes)


def status_problems(
    document: Document, path: str, statements: list[Statement], statuses: list[StatedStatus]
) -> Iterator[Finding]:
    known = [each for each in statuses if each.value != "other"]
    classes = {"deprecated": "superseded"}
    for other in known[1:]:
        if classes.get(other.value, other.value) != classes.get(known[0].value, known[0].value):
            first_line, line = (
                document.line_of(each.statement.start) for each in (known[0], other)
            )
            message = (
                f"The status is {other.value} here, but {known[0].value} on line {first_line}. "
                "Make them agree, for example with `kmgen mark`."
            )
            yield finding("conflicting-metadata", path, line, message, "status")
            break
    unfilled = [each for each in statements if each.field == "status" and each.trust != ELSEWHERE]
    unfilled = [each for each in unfilled if each.value[0:1] != ">" and is_unfilled(each.value)]
    if unfilled and not statuses:
        message = "The status is the template's list of choices. Keep one."
        yield finding("placeholder", path, document.line_of(unfilled[0].start), message, "status")


def leftover_placeholders(document: Document, path: str) -> Iterator[Finding]:
    """Report the first line that is only a `{template placeholder}`."""
    if "{" not in document.prose:
        return
    prose = blank_out(document.prose, document.body.code_spans)
    if found := re.search(_PLACEHOLDER_LINE, prose):
        message = "This line is a template placeholder. Fill it in or delete it."
        yield finding("placeholder", path, document.line_of(found.start()), message, found[1][:60])
