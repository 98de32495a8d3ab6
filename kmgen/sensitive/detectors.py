"""Runs detect-secrets' stock detectors and filters.

The library takes over 100 ms to import, so each function imports it only once there is a candidate.
Detectors are named here, never by a repository, and `verify` is never called, so no secret is sent
over the network.
"""

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from kmgen.sensitive.text import Hit, Text, compiled
from kmgen.sensitive.tokens import is_in_base64_data, starts_word
from kmgen.sensitive.values import is_generated, is_hash_or_uuid, is_plausible_token

if TYPE_CHECKING:
    from detect_secrets.plugins.base import BasePlugin


class StockFormat(NamedTuple):
    """A format that a stock detector finds, and the text around a marker to run it on."""

    label: str
    detector: str
    """Its class in `detect_secrets.plugins`."""
    markers: tuple[str, ...]
    before: int
    after: int
    """How many characters a token has, at least, on each side of the marker."""


_AWS_KEY = "AWS access key"
_DIGITS = "0123456789"
# The other stock detectors match only older or shorter forms of their tokens. See `formats`.
STOCK_FORMATS = (
    StockFormat(_AWS_KEY, "aws:AWSKeyDetector", ("AKIA", "ASIA", "ABIA", "ACCA", "A3T"), 0, 16),
    StockFormat(
        "Azure storage key", "azure_storage_key:AzureStorageKeyDetector", ("AccountKey=",), 0, 88
    ),
    StockFormat(
        "Mailchimp key", "mailchimp:MailchimpDetector", tuple(f"-us{n}" for n in _DIGITS), 32, 0
    ),
    StockFormat("SendGrid key", "sendgrid:SendGridDetector", ("SG.",), 0, 66),
    StockFormat("Square secret", "square_oauth:SquareOAuthDetector", ("sq0csp-",), 0, 43),
)
_AWS_SECRET_KEY = r"(?s).{0,40}?[^\w+/]([A-Za-z0-9+/]{40})(?![\w+/=])"


def find_stock_tokens(text: Text) -> Iterator[Hit]:
    """Yield the tokens that the stock detectors find."""
    for stock in STOCK_FORMATS if text.long_words else ():
        for start, candidate in _candidates(text, stock):
            for token in _load_detector(stock.detector).analyze_string(candidate):
                end = start + len(token)
                # A marker at the end that a dash follows is a region, as in `<hash>-us1-backup`.
                continuation = "[A-Za-z0-9-]" if stock.before else "[A-Za-z0-9]"
                if candidate.startswith(token) and not compiled(continuation).match(text.raw, end):
                    yield Hit(start, end, stock.label)
                    if stock.label == _AWS_KEY:
                        yield from _find_aws_secret_key(text, end)


def _candidates(text: Text, stock: StockFormat) -> Iterator[tuple[int, str]]:
    """Yield each random-looking word that has one of the format's markers, with its offset."""
    words = text.long_words
    markers = [marker.lower() for marker in stock.markers if marker in words]
    if not markers:
        return
    for marker in text.matches(tuple(markers), "|".join(stock.markers).replace(".", r"\.")):
        start, end = marker.start() - stock.before, marker.end() + stock.after
        if start < 0 or end > len(text.raw) or not starts_word(text, start):
            continue
        body = text.raw[start:end] if stock.before else text.raw[marker.end() : end]
        if (
            compiled(r"[\w+/=.-]+").fullmatch(body)
            and is_plausible_token(body)
            and not is_in_base64_data(text, start)
        ):
            yield start, text.raw[start : end + 1]  # Some formats have one more character.


@cache
def _load_detector(name: str) -> "BasePlugin":
    detector: BasePlugin = pkgutil.resolve_name(f"detect_secrets.plugins.{name}")()
    return detector


def _find_aws_secret_key(text: Text, offset: int) -> Iterator[Hit]:
    """Find the secret key after an access key. It has no prefix, but is often pasted there."""
    match = compiled(_AWS_SECRET_KEY).match(text.raw, offset)
    if match and is_generated(match[1]) and not is_hash_or_uuid(match[1]):
        yield Hit(*match.span(1), "AWS secret key")


def is_false_positive(value: str) -> bool:
    """Return whether detect-secrets' filters reject a value as a sequence or a template."""
    from detect_secrets.filters.heuristic import is_sequential_string, is_templated_secret

    return is_sequential_string(value) or is_templated_secret(value)


def stock_captures(line: str) -> Iterator[str]:
    """Yield each value in a line that a stock detector would hash into a baseline."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    plugins: Mapping[str, type[BasePlugin]] = get_mapping_from_secret_type_to_class()
    for plugin in plugins.values():
        yield from plugin().analyze_string(line)
