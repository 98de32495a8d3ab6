"""kmgen's own finders as detect-secrets plugins. Pass this file to `detect-secrets scan --plugin`.

detect-secrets scans line by line, so private keys are left to its own detector.
"""

from collections.abc import Generator
from typing import ClassVar

from detect_secrets.plugins.base import BasePlugin

from kmgen.sensitive import logins
from kmgen.sensitive.assignments import find_assignments
from kmgen.sensitive.prefilter import Finder
from kmgen.sensitive.text import Text
from kmgen.sensitive.tokens import find_tokens


class _FinderPlugin(BasePlugin):
    """Has no `secret_type`, so detect-secrets treats it as abstract."""

    finders: ClassVar[tuple[Finder, ...]]

    def analyze_string(self, string: str) -> Generator[str, None, None]:
        text = Text(string)
        for finder in self.finders:
            for hit in finder(text):
                yield string[hit.start : hit.end]


class KmgenTokenDetector(_FinderPlugin):
    """Finds tokens in a vendor's format."""

    secret_type = "Vendor Token (kmgen)"
    finders = (find_tokens,)


class KmgenLoginDetector(_FinderPlugin):
    """Finds credentials in URLs, HTTP headers, command lines and SQL."""

    secret_type = "Login Credential (kmgen)"
    finders = (
        logins.find_url_passwords,
        logins.find_url_signatures,
        logins.find_headers,
        logins.find_cookies,
        logins.find_command_passwords,
        logins.find_sql_passwords,
    )


class KmgenAssignmentDetector(_FinderPlugin):
    """Finds values assigned to a name such as `API_KEY` or `password`."""

    secret_type = "Assigned Secret (kmgen)"
    finders = (find_assignments,)
