"""Match references such as `ADR-7` in text, code and command-line arguments."""

import re
from collections.abc import Iterator

MENTION = (
    r"(?<![A-Za-z0-9_/=.-])(?:(?:[A-Z]{2,10}-){0,2}ADR(?:-[A-Z][A-Za-z]{0,15}-|[-‑_ ]?#?)|adr-)"
    r"\d{1,6}(?![0-9A-Za-z]|[-./]\d)"
)
_URL = r"""https?://[^\s#?"'`<>()\[\]]{1,500}"""


def record_urls(text: str) -> Iterator[tuple[str, int]]:
    """Yield each web address that may be a record's, with its offset."""
    for found in re.finditer(_URL, text) if "://" in text else ():
        url = found[0].rstrip("/.,;:*_")
        if url.count("/") > 3 and re.search(r"\d[-_.][^\W\d]|\.md$", url.rpartition("/")[2]):
            yield url, found.start()


def qualifier_before(text: str, offset: int) -> str:
    """Return the word that may name a reference's collection: `billing:` or `billing`."""
    before = text[max(offset - 80, 0) : offset]
    if before.endswith(":"):
        return found[0] if (found := re.search(r"[^\W_][\w./-]*:$", before)) else ""
    word = before.removesuffix(" ").rpartition(" ")[2] if before.endswith(" ") else ""
    return found[1] if (found := re.search(r"([^\W_][\w.-]*?)(?:['’]s)?\Z", word)) else ""


def read_reference(text: str) -> tuple[str, int] | None:
    """Parse `7`, `#7` or `ACME-ADR-7` into a sequence prefix and a number."""
    found = re.fullmatch(
        r"(?i)(?:([a-z_-]*?)m?adr((?:-[a-z]+)*)|([a-z]{1,6}))?[-‑_ ]*#?(\d{1,6})", text
    )
    if not found:
        return None
    words = re.findall("[A-Z]+", "-".join(part or "" for part in found.groups()[:3]).upper())
    return "-".join(words), int(found[4])


def number_key(prefix: str, number: int) -> str:
    """Return the key under which citations look a record up, such as `ACME:7` or `:7`."""
    return f"{prefix}:{number}"


def short_prefixes(prefix: str) -> set[str]:
    """Return the prefixes that may stand for this one: `ACME-PAY`, `PAY`, and none."""
    words = prefix.split("-")
    return {"-".join(words[start:]) for start in range(len(words) + 1)}


def page_key(address: str) -> str:
    """Drop what differs between a file's path and the address of its page on a site."""
    page = r"(?:/(?:readme|index))?(?:\.(?:mdx?|markdown|rst|adoc|html))?$"
    return re.sub(page, "", address.casefold().replace("%20", " "), count=1)


def url_keys(url: str) -> Iterator[str]:
    """Yield each `OWNER/REPOSITORY/PATH` that a web address may stand for, longest first.

    It fits both `HOST/acme/docs/blob/main/adr/7-x.md` and `acme.example/docs/adr/7-x.html`.
    """
    host, *parts = page_key(url).split("/")[2:40]
    parts.insert(0, host.removeprefix("www.").partition(".")[0])
    for first in range(len(parts) - 2):
        # On a host, the path follows words such as `blob/main`. On a site, it follows at once.
        for start in range(first + 2, len(parts)):
            if start != first + 3:
                yield "/".join([*parts[first : first + 2], *parts[start:]])
