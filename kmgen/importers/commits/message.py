"""Split a commit message into its title, its explanation and its references."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.authoring import prose
from kmgen.notes import markup
from kmgen.sensitive.scanner import REDACTED, Patterns, mask

_MIN_WORDS_IN_A_STEP = 12
_TYPES = "fix|bugfix|hotfix|feat|feature|perf|refactor|chore|docs?|tests?|ci|build|style|deps|imp"
_PREFIX = re.compile(rf"(?i)({_TYPES}|revert)(?: ?\(([^()]*)\))?!?: *|(\w+)\(([^()]*)\)!?: +")
_PULL_REQUEST = re.compile(r"\(([#!]\d{1,9})\)$")
_MERGE = re.compile(r"(?:Auto merge of|Rollup merge of|Merged?(?: pull request| PR)?) (#\d{1,9})\b")
_PLAIN_MERGE = re.compile(r"Merged? (?:in |(?:remote-tracking )?branch|tag |commit |\S+ into )")
_ADDRESS = re.compile(r"<?(?<![\w.+-])(?!git@)[\w.+-]+@[A-Za-z][\w-]*(?:\.[A-Za-z][\w-]+)+>?")
_REFERENCE = re.compile(
    r"(?<![\w/&.-])(?:[\w.-]+/[\w.-]+)?#[1-9]\d{0,6}\b|(?<=merge request )[\w./-]*![1-9]\d*"
    r"|https?://[^\s<>()\[\]]{1,200}/(?:issues?|pull|pull-requests|merge_requests|browse)/[\w-]*\d"
)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})\b")
_REVERT_LINE = re.compile(
    r"This (?:partially )?reverts commit\s[0-9a-f]{7,64}(?:, reversing\s+changes made to \w+)?\.?"
)
_TRAILER = re.compile(
    r"(?i)(?:[a-z][a-z-]*-(?:by|to|id|on|with|url|session|revision|position|queue)|cc|bcc"
    r"|author|date|reviewers?|subscribers|differential revision|piperorigin-revid|changelog"
    r"|entire-checkpoint|release-note): "
    r"|\(cherry picked from |See merge request |\W*Generated (?:with|by) \[|[-=_*]{3,}$"
    r"|# Conflicts:|#\t|Squashed commit of the following|commit [0-9a-f]{40}"
)
_ISSUE = r"(?:[\w./-]*[#!](?:\d+|X+)|https?://\S+|[A-Z][A-Z0-9]+-\d+)"
_REFERENCE_LINE = re.compile(
    r"(?i:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|references|see(?: also)?|related(?: to)?"
    rf"|issues?|bug|link|jira|pr|part of):? +)(?:{_ISSUE}(?:[,.]? +(?:and )?|[,.]?$))+$"
    r"|Fixes: [0-9a-f]{7,64}\b"
)
# The rest of such a message repeats another one.
_QUOTES_ORIGINAL = re.compile(r"(?m)^Original (?:change's description|commit message):")
_NOT_REAL = rf"{re.escape(REDACTED)}|#X+$"
# The parts of a pull request's form that explain nothing.
_CHECKBOX = re.compile(r"\s*(?:[-*] )?\[[ xX]\] ")
_FORM_HEADING = re.compile(
    r"(?i)#+ (?:test plan|testing|(?:\w+ )?checklist|commit message|changelog|screenshots?)\b"
)
_LIST_ITEM = r"(?:[-*+•]|\d{1,2}[.)]) +"
_BLOCK = re.compile(r"(?ms)^ {0,3}(```|~~~)[^\n]*\n(.*?)(?:^ {0,3}\1[^\n]*|\Z)")


class Paragraph(NamedTuple):
    text: str
    is_code: bool = False


class Message(NamedTuple):
    subject: str
    title: str
    """The subject, without a prefix such as `fix(queue):` or a pull request's number."""
    type: str
    scope: str
    """The two parts of a Conventional Commits prefix, in lower case."""
    paragraphs: list[Paragraph]
    steps: int
    """How many commits were squashed into it."""
    pull_request: str
    """Such as `#12`."""
    body: str

    @property
    def explanation(self) -> str:
        return "\n".join(" ".join(p.text.split()) for p in self.paragraphs if not p.is_code)

    @property
    def reverted(self) -> list[str]:
        return _REVERTED.findall(self.body)

    @property
    def references(self) -> list[str]:
        """The issues and pull requests that it names, as written."""
        text = f"{self.subject}\n{_BLOCK.sub('', self.body)}"
        closing = (line for line in text.split("\n") if _REFERENCE_LINE.match(line))
        keys = re.findall(rf"(?<!\S){_ISSUE}(?<![.,])", " ".join(closing))
        found = [self.pull_request, *_REFERENCE.findall(text), *keys]
        return [each for each in dict.fromkeys(found) if each and not re.search(_NOT_REAL, each)]


def masked(text: str, patterns: Patterns) -> str:
    """Redact secrets, personal data and every e-mail address, even a public one."""
    return _ADDRESS.sub(REDACTED, mask(markup.without_controls(prose.writable(text)), patterns))


def parse(text: str) -> Message:
    subject, _, body = text.replace("\r\n", "\n").strip().partition("\n")
    pull_request = ""
    if (merge := _MERGE.match(subject)) or _PLAIN_MERGE.match(subject):
        # A host puts the request's title below its own line. An empty one says nothing.
        pull_request, own_title = merge[1] if merge else "", subject.partition(": ")[2]
        subject, _, body = (own_title, "", body) if own_title else body.strip().partition("\n")
        subject = "" if _TRAILER.match(subject) else subject
    title = subject = subject.strip()
    if suffix := _PULL_REQUEST.search(title):
        pull_request, title = suffix[1], title[: suffix.start()].rstrip()
    type_ = scope = ""
    if prefix := _PREFIX.match(title):
        type_, scope = (prefix[1] or prefix[3]).lower(), (prefix[2] or prefix[4] or "").lower()
        title = title if type_ == "revert" else title[prefix.end() :]
    if re.match(r"[a-z]+ ", title):
        title = title[0].upper() + title[1:]
    body = _QUOTES_ORIGINAL.split(body)[0]
    paragraphs = _without_form(list(_paragraphs(body)))
    steps = {p for p in paragraphs if re.fullmatch(r"\* .*", p.text) and not p.is_code}
    is_squash = bool(pull_request) or len(steps) > 1
    # A squash lists its commits' subjects. The short ones, such as "* lint", explain nothing.
    noise = {p for p in steps if is_squash and _is_only_a_subject(p.text, title)}
    kept = [each for each in dict.fromkeys(paragraphs) if each not in noise]
    return Message(subject, title, type_, scope, kept, len(steps), pull_request, body)


def _without_form(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Drop checklists, the sentence that introduces one, and sections such as "Test plan"."""
    kept: list[Paragraph] = []
    in_form = False
    for each in paragraphs:
        if not each.is_code and re.match(r"#+ ", each.text):
            in_form = bool(_FORM_HEADING.match(each.text))
        if not each.is_code and _CHECKBOX.match(each.text):
            if kept and re.search(r"(?i)checklist|check(?:ed)? (?:off|all|the)", kept[-1].text):
                kept.pop()
        elif not in_form:
            kept.append(each)
    return kept


def _is_only_a_subject(step: str, title: str) -> bool:
    if _PREFIX.match(step[2:]) or step.lower().endswith(title.lower()):
        return True
    return len(step.split()) <= _MIN_WORDS_IN_A_STEP


def _paragraphs(body: str) -> Iterator[Paragraph]:
    pieces = _BLOCK.split(body)
    for index in range(0, len(pieces), 3):
        text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", _REVERT_LINE.sub("", pieces[index]))
        for block in re.split(r"\n\s*?\n", text):
            lines = [line.rstrip() for line in block.split("\n") if not _is_metadata(line.strip())]
            if lines:
                inner = textwrap.dedent("\n".join(lines))
                is_indented = all(line.startswith(("    ", "\t")) for line in lines)
                yield Paragraph(inner, is_indented and not re.match(_LIST_ITEM, inner))
        if code := "".join(pieces[index + 2 : index + 3]).strip("\n"):
            yield Paragraph(code, True)


def _is_metadata(line: str) -> bool:
    return not line or bool(_TRAILER.match(line) or _REFERENCE_LINE.match(line))


def as_markdown(paragraph: Paragraph) -> str:
    """Keep lists, bold text and code. Anything else that Markdown would act on stays text."""
    if paragraph.is_code:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", paragraph.text))])
        return f"{fence}text\n{paragraph.text}\n{fence}"
    text = re.sub(r"(?m)^#{1,6} +(.*)", r"**\1**", paragraph.text)
    text = re.sub(r"!?\[([^\[\]\n]*)\]\((https?://[^\s()]*)\)", r"\1 (\2)", text)
    lead, *items = re.split(rf"(?m)^ *({_LIST_ITEM})", text)
    lines = [prose.paragraph(lead) + "\n" * bool(items)] if lead.strip() else []
    for marker, item in zip(items[::2], items[1::2], strict=True):
        marker = f"{marker.strip()} " if marker[0].isdigit() else "- "
        lines.append(marker + prose.paragraph(item).replace("\n", "\n" + " " * len(marker)))
    return re.sub(r"\\\*\\\*(\w[^*\n]*?)\\\*\\\*", r"**\1**", "\n".join(lines))
