"""Finds e-mail addresses, except where a note names its authors."""

from collections.abc import Iterator

from kmgen.sensitive.text import ALPHANUMERIC, Hit, Text, compiled, tail

_DOMAIN = (
    r"(?i)@(?P<domain>(?:[a-z0-9][a-z0-9-]{0,62}\.){1,6}"
    r"(?:com|org|net|edu|gov|mil|int|info|biz|name|dev|app|tech|cloud|email|xyz|online|site|team"
    r"|systems|digital|studio|agency|company|group|network|software|solutions|works|pro|eus|cat"
    r"|internal|corp|lan|local|(?!js|ts|py|md|rb|sh|gz|db)[a-z]{2}))(?![\w(-]|\.\w|:[\w/~]|/\w)"
)
EXAMPLE_DOMAIN = (
    r"(?:^|\.)(?:example|your[\w-]*|my-?(?:domain|company|site|app|org|host|service)|domain"
    r"|(?:our|some|the)-?(?:company|domain|org)|my(?=\.(?:corp|internal|lan)$))\."
)
_GENERIC_ADDRESS = (
    r"no-?reply|do-?not-?reply|^(?:git|hg|user\d?|username|name|you|your[\w.-]*|me|foo|bar|someone"
    r"|somebody|e?mail|test\d?|example|first\.?(?:name)?\.last(?:name)?|root|\w)@"
    r"|@(?:libssh\.org|(?:openssh|test|foo|bar|host|email|.*gserviceaccount)\.com)$"
)
# The mailbox of a function or a mailing list, not of a person. RFC 2142 names the first few.
_SHARED_MAILBOX = (
    r"(?:support|info|sales|marketing|abuse|noc|security|(?:post|host|web)master|help(?:desk)?"
    r"|contact|hello|admin|billing|legal|privacy|press|feedback|team|ops|devops|dev|engineering"
    r"|alerts?|notifications?|bot|service|office|community|conduct|maintainers|opensource"
    r")(?:\+[\w.-]*)?@|.*@(?:lists?\.|googlegroups\.com$|groups\.io$)"
)
_NAMES_A_LIST = r"(?i)\b(?:mailing|distribution) list(?: at| is|:)? [`<(*]{0,2}$"
_NOT_MAIL = r"(?://[^\s/]*|[@/\\]|\b(?:ssh|scp|sftp|rsync|ssh-copy-id) (?:-\S+ (?:\S+ )?)*)$"
_ROLE = (
    r"(?:(?:co-?)?author(?:s|\(s\))?|e-?mails?|deciders?|decision[ _-]?makers?|owners?|maintainers?"
    r"|reviewers?|approvers?|consulted|informed|contributors?|participants|attendees|stakeholders"
    r"|auteurs?|autor(?:en)?|entscheider|(?:authored|signed|off|reviewed|approved|created|written"
    r"|proposed|decided|updated)[ _-]by)"
)
_NAMED = rf"""(?:[\w-]{{1,20}}[ _.-])?{_ROLE}(?:[ _]e?-?mail)?[*_"'`]{{0,3}}"""
_FIELD = rf"""(?i)(?:^[\s>*_#+|"'-]*|[|{{,·] ?[*_"']{{0,2}}){_NAMED}[ \t]*[:=|]"""
_CREDIT = r"(?i)\b(?:copyright\b|author[ =][\"'])|©"
_AUTHOR_LABEL = rf"""(?i)[\s>*_#+"'-]*{_NAMED}[ \t]*[:=]?[*_ \[]*"""
_MAX_LIST_LINES = 40


def find_emails(text: Text) -> Iterator[Hit]:
    mailing_lists = set()
    for match in text.matches(("@",), _DOMAIN):
        before = text.before(match.start(), 120)
        local = tail(before, ALPHANUMERIC + "._+-").lstrip("._+-")
        address = (local + match[0]).lower()
        start = match.start() - len(local)
        if compiled(_NAMES_A_LIST).search(before[: -len(local)]):
            mailing_lists.add(address)
        if (
            local
            and address not in mailing_lists
            and not compiled(EXAMPLE_DOMAIN).search(match["domain"].lower())
            and not compiled(_GENERIC_ADDRESS).search(address)
            and not compiled(_SHARED_MAILBOX).match(address)
            and not compiled(_NOT_MAIL).search(before[: -len(local)])
            and not _is_in_author_field(text, start)
        ):
            yield Hit(start, match.end(), "e-mail address")


def _is_in_author_field(text: Text, offset: int) -> bool:
    *above, line = text.raw[max(0, offset - 2000) : offset].split("\n")
    if compiled(_FIELD).search(line[:200]) or compiled(_CREDIT).search(line):
        return True
    if above and above[-1].startswith("= "):  # AsciiDoc names the authors below the title.
        return True
    above = above[-_MAX_LIST_LINES:]
    if line.lstrip().startswith("|"):
        return _is_author_table(above)
    return _is_under_author_label(above, line)


def _is_author_table(above: list[str]) -> bool:
    head: list[str] = []
    for row in reversed(above):
        if "|" not in row:
            break
        head = row.split("|")
    # "Email" alone may head a list of anyone, such as customers.
    return any(
        compiled(_AUTHOR_LABEL).fullmatch(title.strip()[:80])
        for title in head
        if "mail" not in title.lower()
    )


def _is_under_author_label(above: list[str], line: str) -> bool:
    """Return whether `line` is in the list or first paragraph under an author label."""
    for earlier in reversed(above):
        if compiled(_AUTHOR_LABEL).fullmatch(earlier[:80]):
            return _depth(line) > _depth(earlier) or earlier.startswith(("#", "**"))
        if earlier.strip() and (_depth(earlier) == 0 or _depth(line) == 0):
            return False
    return False


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" \t")) + line.lstrip().startswith(("- ", "* ", "+ "))
