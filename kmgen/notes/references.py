"""Match references such as `ADR-7` in text, code and command-line arguments."""

import re

MENTION = (
    r"(?<![A-Za-z0-9_/=.-])(?:(?:[A-Z]{2,10}-){0,2}ADR(?:-[A-Z][A-Za-z]{0,15}-|[-‑_ ]?#?)|adr-)"
    r"\d{1,6}(?![0-9A-Za-z]|[-./]\d)"
)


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
