"""Selects the finders to run on a text. Each has a trigger: a substring that its hits need."""

from collections.abc import Callable, Iterable, Iterator

from kmgen.sensitive.assignments import KEYWORDS, find_assignments
from kmgen.sensitive.detectors import find_stock_tokens
from kmgen.sensitive.emails import find_emails
from kmgen.sensitive.homes import find_home_paths
from kmgen.sensitive.hosts import find_hosts, find_ipv6_addresses
from kmgen.sensitive.keys import find_private_keys
from kmgen.sensitive.logins import (
    SCHEMES,
    find_command_passwords,
    find_cookies,
    find_headers,
    find_sql_passwords,
    find_url_passwords,
    find_url_signatures,
)
from kmgen.sensitive.text import Hit, Text
from kmgen.sensitive.tokens import find_tokens

Finder = Callable[[Text], Iterator[Hit]]
FinderTable = tuple[tuple[str, Finder], ...]

# Where two hits overlap, the earlier finder provides the label.
SECRET_FINDERS: FinderTable = (
    ("private", find_private_keys),
    ("", find_stock_tokens),
    ("", find_tokens),
    ("@", find_url_passwords),
    ("=", find_url_signatures),
    *((scheme, find_headers) for scheme in SCHEMES),
    ("cookie:", find_cookies),
    (" -", find_command_passwords),
    ("identified", find_sql_passwords),
    *((keyword, find_assignments) for keyword in KEYWORDS),
)
PERSONAL_FINDERS: FinderTable = (
    ("@", find_emails),
    ("/", find_home_paths),
    ("\\", find_home_paths),
    (".", find_hosts),
    (":", find_ipv6_addresses),
)


def select_finders(text: Text, table: FinderTable) -> Iterable[Finder]:
    folded = text.folded
    return {finder: None for trigger, finder in table if trigger in folded}
