"""The web addresses by which people cite the records of other repositories."""

import re

from kmgen.core.text import text_or_empty
from kmgen.notes.blocks import find_blocks
from kmgen.notes.references import record_urls

Urls = tuple[tuple[str, int], ...]
"""Each address with its line."""


def urls_in(data: bytes) -> Urls:
    """Return the addresses that may be records', except in generated blocks."""
    text = text_or_empty(data)
    blocks = find_blocks(text)[0] if "://" in text else ()
    found, line, counted = [], 1, 0
    for url, at in record_urls(text):
        line, counted = line + text.count("\n", counted, at), at
        if not any(block.start <= at < block.end for block in blocks):
            found.append((url, line))
    return tuple(found)


def repository_name(url: str) -> str:
    """Return `acme/shop` for the address of a git repository."""
    address = url.partition("?")[0].replace("\\", "/").rstrip("/").removesuffix(".git").rstrip("/")
    on_server = re.match(r"(?!file:)(?:\w+://[^/]*/|[^/:]{2,}:/?)(.*)", address)
    return on_server[1] if on_server else "/".join(address.split("/")[-2:])
