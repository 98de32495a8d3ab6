"""Finds credentials in URLs, HTTP headers and command lines."""

import re
from collections.abc import Iterator

from kmgen.sensitive.assignments import VALUE, extract_value
from kmgen.sensitive.text import Hit, Text, compiled
from kmgen.sensitive.values import is_generated, is_password

# Digits and a slash after the colon are a port and a path, not a password.
_URL = (
    r"""://(?P<user>[^\s:/"'`]{0,128}+)"""
    r""":(?!\d{1,5}[/?,)\]])(?P<password>(?:(?!://)[^\s"'`]){4,256}?)"""
    r"""@(?=[\w\[$<{][^\s@/"'`]{0,256}+(?!@))"""
)
_URL_TOKEN = r"://(?P<token>[A-Za-z0-9]{32,256}):?(?:x-oauth-basic)?@(?![\w.-]{0,80}sentry)"
SCHEMES = ("bearer", "basic", "auth")
_HEADER = (
    r"""(?i)(?:bearer|basic|auth(?:orization)?["'\]]{0,2}[ ]?[:=,][ ]?["']?"""
    r"""(?:[a-z-]{3,12}(?= ))?)"""
    r"""[ ]{0,4}["'`]?(?P<value>[\w+/~.%:|-]{11,4096}+=*)"""
)
_COOKIE = (
    r"(?i)cookie: [^\n]{0,300}?(?:session|sid|auth)[\w-]{0,20}=(?P<value>[\w%+/.-]{24,4096}+=*)"
)
_OPTION = r""" -(?:[pa] ?|(?P<login>u|-user)[ =]?["']?[\w.@-]{1,64}:)""" + VALUE
_TAKES_PASSWORD = r"\b(?:mysql\w{0,5}|sshpass|docker login|redis-cli)\b[^|;]*$"
_SQL = r"(?i)identified (?:with \w{1,30} )?by " + VALUE
_SIGNATURE = r"sig=(?<=[?&;]sig=)(?P<value>[\w%+/]{40,256}=?)"


def find_url_passwords(text: Text) -> Iterator[Hit]:
    for match in text.matches(("://",), _URL):
        password = compiled("%[0-9A-F]{2}").sub("~", match["password"])
        if (
            len(password) >= 6
            and password.rstrip("0123456789") != match["user"]
            and is_password(password)
        ):
            yield Hit(*match.span("password"), "password in a URL")
    for match in text.matches(("://",), _URL_TOKEN):
        if is_generated(match["token"]):
            yield Hit(*match.span("token"), "token in a URL")


def find_url_signatures(text: Text) -> Iterator[Hit]:
    for match in text.matches(("sig=",), _SIGNATURE):
        if is_generated(match["value"]):
            yield Hit(*match.span("value"), "signature in a URL")


def find_headers(text: Text) -> Iterator[Hit]:
    for match in text.matches(SCHEMES, _HEADER):
        value = match["value"].rstrip(".:|")
        scheme = text.folded[match.start() : match.start("value")]
        if value[1:].islower() and value.isalpha():
            continue
        if (password := _basic_password(value)) is not None:
            is_secret = " " not in password and len(password) >= 6 and is_password(password)
        elif not scheme.startswith(("bearer", "authorization")):
            is_secret = False  # Without "Authorization", these are ordinary words.
        else:
            is_secret = len(value) >= 16 and not scheme[-1].isalpha() and is_generated(value)
        if is_secret:
            start = match.start("value")
            yield Hit(start, start + len(value), "authorization header")


def find_cookies(text: Text) -> Iterator[Hit]:
    for match in text.matches(("cookie:",), _COOKIE):
        if is_generated(match["value"]):
            yield Hit(*match.span("value"), "session cookie")


def find_command_passwords(text: Text) -> Iterator[Hit]:
    for match in text.matches((" -",), _OPTION):
        command = text.before(match.start(), 200)
        if "curl" in command if match["login"] else compiled(_TAKES_PASSWORD).search(command):
            yield from _password_in(match)


def find_sql_passwords(text: Text) -> Iterator[Hit]:
    for match in text.matches(("identified",), _SQL):
        yield from _password_in(match)


def _password_in(match: re.Match[str]) -> Iterator[Hit]:
    start, value = extract_value(match)
    if len(value) >= 8 and is_password(value):
        yield Hit(start, start + len(value), "password")


def _basic_password(value: str) -> str | None:
    """Return the password, if `value` is the base64 of `user:password`."""
    import binascii

    try:
        login = binascii.a2b_base64(value + "==").decode("ascii")
    except ValueError:
        return None
    match = compiled(r"([\w.@+-]*):([ -~]*)\n?").fullmatch(login)
    return (match[2] or match[1]) if match else None
