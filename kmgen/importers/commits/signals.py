"""Judge from its message whether a commit deserves a note."""

import re
from typing import NamedTuple

from kmgen.importers.commits.message import Message

_MAX_CHARACTERS = 4000
_MIN_WORDS, _MIN_WORDS_IN_A_REVERT, _MIN_WORDS_IF_TIDYING = 8, 4, 25
_FULL_WORDS, _LONG_WORDS = 90, 350


def _any(english: str, other: str = "") -> re.Pattern[str]:
    """Match lower-case phrases. `other` is for scripts that have no word boundaries."""
    words = "|".join(each.strip() for each in re.split(r",\s", english))
    return re.compile(rf"\b(?:{words})\b" + (f"|{other}" if other else ""))


_CAUSE = _any(
    r"""because, root cause, caus(?:ed|es|ing), (?:can|could|would|may|will|might) cause, due to,
    turn(?:s|ed) out, (?:problem|issue|bug|reason|culprit) (?:here )?(?:was|is), le(?:ads?|d) to,
    leading to, result(?:s|ed|ing)? in, as a result, (?:which|this|that) (?:meant|means),
    (?:happen|occur)(?:s|r?ed)? (?:when|if), assum(?:e[sd]?|ption), otherwise, end(?:s|ed) up,
    (?<=, )so(?! that), since (?:the|it|we|they|this|there|an?), therefore, weil, ursache,
    parce que, porque, потому что""",
    "때문|원인|因为|由于|导致|原因|ため",
)
_HARM = _any(
    r"""races?, racy, deadlock\w*, leak\w*, crash\w*, panic\w*, segfault\w*, corrupt\w*, silently,
    regress\w*, hang(?:s|ing)?, hung, overflow\w*, data loss, lost, stale, stuck, outage, incident,
    forever, infinite\w*, indefinitely, starv\w*, vulnerab\w*, exploit\w*, bypass\w*, oom,
    out of memory, time[ds]? ?outs?, flak[ey]\w*, intermittent\w*, non-?determinis\w*, production,
    subtle, inconsistent, exhaust\w*, unbounded, twice""",
    "장애|유실|누락|泄漏|死锁|崩溃",
)
_DEFECT = _any(
    r"""fail\w*, br(?:oke|oken|eaks?), bugs?, wrong\w*, incorrect\w*, errors?, exceptions?, never,
    unexpected\w*, mistaken\w*, accidental\w*, ignored, dropped, blocked""",
    "실패|오류|错误|失败",
)
_CHOICE = _any(
    r"""(?:we|i)(?: have|'ve| also)? (?:considered|tried|chose|decided|opted|went with|evaluated),
    (?:chose|opted|decided) (?:to|for|against|not), (?:chose|chosen|picked) \S+(?: \S+){0,3} over,
    (?:an|the|one|another) alternative, alternatives, alternatively, trade-?offs?, downsides?,
    (?:an)?other (?:option|approach|solution)(?:e?s)?, (?:two|three) (?:options|approaches),
    (?:considered|tried)(?: \S+){1,8} but, considered and rejected, not worth, drawbacks?""",
    "대안|트레이드오프|权衡",
)
_CONTRAST = _any("instead of, rather than, in favou?r of, anstatt, au lieu de, en lugar de", "대신")
_FIX = _any(
    r"""(?:bug|hot)?fix(?:e[sd]|ing)?, bug, prevent\w*, avoid\w*, resolve[sd]?, correct(?:ly|ed)?,
    don't, do not, stop, work ?around, guard, repair\w*, behebe?n?, corrig\w+""",
    "수정|修复|修正",
)
_AGAIN = _any("again, really, actually, properly, for real, still, follow-?up, (?:second|2nd) try")
_REVERT = re.compile(
    r"(?:[\w/-]+: |\[[^\]]*\] )?(?:partial(?:ly)? )?(?:revert|roll ?back|back out)"
)
_ROUTINE = _any(
    r"""typos?, spelling, grammar, bump(?:s|ed|ing)?,
    (?:up(?:date|grade)|release)\b.{0,60}\bv?\d+\.\d+[\w.]*,
    (?:update|upgrade) (?:all )?(?:deps|dependencies), ^(?:release|version|prepare) v?\d\S*,
    ^wip, ^fixup, ^squash"""
)
# These may also be what the product does, so a real explanation outweighs them.
_TIDYING = _any("changelog, readme, lint(?:er|ing)?, gofmt, rubocop, whitespace, formatting")
_MINOR_TYPES = ("test", "tests", "chore", "ci", "build", "deps")


class Signal(NamedTuple):
    score: float
    reason: str


def is_revert(message: Message) -> bool:
    return bool(_REVERT.match(message.subject.lower()) or (message.reverted and not message.steps))


def is_routine(message: Message) -> bool:
    """Return whether it is a bump, a typo or the like. Taking one back is not routine."""
    subject = message.subject[:200].lower()
    is_minor = (
        message.type in ("doc", "docs", "style")
        or _ROUTINE.search(subject)
        or (_TIDYING.search(subject) and len(message.explanation.split()) < _MIN_WORDS_IF_TIDYING)
    )
    return not message.title or bool(is_minor and not is_revert(message))


def is_fix(message: Message) -> bool:
    return message.type not in ("feat", "feature") and bool(_FIX.search(message.subject.lower()))


def says_again(message: Message) -> bool:
    return bool(_AGAIN.search(message.subject.lower()))


def signal_of(message: Message) -> Signal | None:
    """Return the strongest reason that the message itself gives for a note."""
    explanation = message.explanation
    words = len(explanation.split())
    if not words and not is_revert(message):
        return None
    # A revert's subject quotes another commit, whose words are not its reason.
    subject = re.sub(r'".*"', "", message.subject[:200])
    text = f"{subject}\n{explanation[:_MAX_CHARACTERS]}".lower()
    causes, harms, defects, choices = (
        len(set(each.findall(text))) for each in (_CAUSE, _HARM, _DEFECT, _CHOICE)
    )
    depth = 3 * min(words / _FULL_WORDS, 1) + min(causes, 3)
    found = []
    if is_revert(message):
        if causes or (words >= _MIN_WORDS_IN_A_REVERT and (harms or defects or not message.steps)):
            score = 2 + depth + min(harms + defects, 3)
            found.append(Signal(score, "a revert with a reason"))
    elif words >= _MIN_WORDS or not explanation.isascii():
        repairs = is_fix(message) or (harms and defects and message.type not in ("feat", "feature"))
        if causes and repairs:
            score = depth + is_fix(message) + min(harms, 3) + min(defects, 2) / 2
            found.append(Signal(score, "a fix that explains its cause"))
        contrast = bool(_CONTRAST.search(text))
        if (choices and (causes or contrast or choices > 1)) or (contrast and "because" in text):
            score = depth + 1.5 * min(choices, 3) + contrast / 2
            found.append(Signal(score, "a choice between alternatives"))
    if not found:
        return None
    score, reason = max(found)
    # A long message, or a squash of many commits, has such words by chance, and no one subject.
    score *= min(1, _LONG_WORDS / max(words, 1)) ** 0.5 / (1 + max(message.steps - 3, 0) / 12)
    return Signal(score * (0.7 if message.type in _MINOR_TYPES else 1), reason)
