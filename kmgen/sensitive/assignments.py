"""Finds secrets by their name: `API_KEY=…`, "the password is …", a table's column."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kmgen.sensitive.formats import UUID
from kmgen.sensitive.text import ALPHANUMERIC, Hit, Text, compiled, tail
from kmgen.sensitive.values import is_generated, is_hash_or_uuid, is_password

KEYWORDS = ("pass", "pwd", "secret", "token", "key", "credential")
_NAME = (
    r"(?i)(?P<keyword>pass(?:wor[dt]|wd|phrase|code|e)?|pwd|secret|token|key|credentials?)"
    r"(?:[_-]?(?:base|value|data|string|b64|hex|prod|production|staging|live|dev|old|new|\d\d?)"
    r"|(?P<suffix>(?-i:_(?!IDS?\b|NAME|HASH|SALT|PUB|PREFIX|FINGER|TYPE|ALG)[A-Z0-9]{2,12})))?\b"
)
_CLOSE = r"""(?:\\?["'`*\]]){0,3}(?: \([^()\n]{1,30}\)\**)?"""
_SIGN = (
    r"""(?:[ \t]{0,40}(?::[ ]?(?:str|string)[ ]?=|[:?]?=>?|===?|:|：|\||->|→)|>|\((?=["'])"""
    r"""|(?<=["']),(?=[ ]?["'])|,?\s{1,40}"?value"?[ ]?[:=])"""
)
_PHRASE = (
    r"(?P<phrase>(?P<aside>(?:[ ][\w'`-]{1,24}){1,6}?)??"
    r"(?:[ ](?:is|was|to|ist|est)(?:[ ](?:now|still|currently))?:?|:|[ ][=—–-])(?=\s)|(?=[ \t]))"
)
_GAP = r"\**(?P<gap>[ \t]{0,40}+(?:(?:[>|]-?)?\n(?:\n?```\w{0,12}\n)?[ \t]{0,40}+)?)\**"
VALUE = (
    r"""(?:[bru@]?\\?(?P<quote>["'`]){1,3}(?P<quoted>[^\s"'`\\]{6,4096}+)\\?(?P=quote)"""
    r"""|["'`“‘]?(?P<bare>(?>(?![&;?,][\w-]{1,30}=|</|<br)[^\s"'`\\|”’]){6,4096}+))"""
)
_ASSIGNMENT = rf"{_NAME}(?:{_CLOSE}(?:{_SIGN}|{_PHRASE}){_GAP}{VALUE})?"
_DELIMITER_ROW = r"[ \t]*\|?[ \t]*:?-+:?[ \t]*\|[ \t|:-]*"

# Words before "key" or "token" that mark it as a credential, and words that rule that out.
# "signing" is in neither list, because it often labels a public key's fingerprint.
_SECRET_KINDS = (
    *("api", "access", "secret", "private", "auth", "encryption", "master", "account"),
    *("app", "application", "service", "subscription", "license", "admin", "bot", "refresh"),
    *("session", "bearer", "deploy", "consumer", "hmac", "jwt", "webhook", "shared", "server"),
)
_OTHER_KINDS = (
    *("public", "pub", "publishable", "site", "host", "ssh", "gpg", "pgp", "cache", "primary"),
    *("foreign", "partition", "sort", "row", "object", "s3", "idempotency", "dedup", "routing"),
    *("page", "next", "continuation", "cursor", "sync", "resume", "pagination", "lock", "fencing"),
    *("csrf", "xsrf", "authenticity", "cancellation", "request", "correlation", "trace", "design"),
    *("hash", "hashed", "encrypted", "commit", "project", "issue", "unique", "lookup", "shard"),
    *("websocket", "verification", "example", "sample", "dummy", "fake", "placeholder"),
)
# Words after a keyword that make the value a fact about a credential, as in "token address".
_ATTRIBUTES = (
    *("id", "ids", "name", "names", "address", "contract", "mint", "hash", "fingerprint"),
    *("thumbprint", "type", "format", "prefix", "path", "file", "arn", "algorithm"),
)
# Words before "secret" where a manifest refers to one by name, as in `imagePullSecret`.
_REFERENCE_KINDS = ("pull", "existing", "tls", "external", "sealed", "kubernetes", "k8s")
_DNS_NAME = r"[a-z][a-z0-9]{0,14}(?:[-.][a-z0-9]{1,15}){0,8}"
_KEBAB_CASE = r"[a-z]{1,15}\d{0,2}(?:-(?:[a-z]{1,15}\d{0,2}|\d{1,4}|k8s)){1,8}"
_LABELS = {"pas": "password", "pwd": "password", "sec": "secret", "tok": "token", "key": "key"}


class _Name(NamedTuple):
    label: str
    is_credential: bool  # Unambiguously, unlike a plain "key".
    is_setting: bool = False  # As in VENDOR_KEY.
    is_reference: bool = False  # As in existingSecret.


def find_assignments(text: Text) -> Iterator[Hit]:
    table_end = 0
    for match in text.matches(KEYWORDS, _ASSIGNMENT):
        if match["quoted"] or match["bare"]:
            start, value = extract_value(match)
            if not _is_plain_word(value) and _is_assigned_secret(text, match, value):
                yield Hit(start, start + len(value), _label(match["keyword"]))
        if match.start() >= table_end and "|" in text.raw[match.start() : match.start() + 60]:
            hits, table_end = _read_table(text, match.start())
            yield from hits


def extract_value(match: re.Match[str]) -> tuple[int, str]:
    """Return the offset and text of a VALUE, without trailing sentence punctuation."""
    if match["quoted"]:
        return match.start("quoted"), match["quoted"]
    value = match["bare"]
    if value.endswith(("...", "***")):
        return match.start("bare"), value
    value = value.rstrip(".,;:*。")
    if value.endswith((")", "]", "}")) and not any(opener in value for opener in "([{"):
        value = value.rstrip(")]}.")
    return match.start("bare"), value


def _is_plain_word(value: str) -> bool:
    return len(value) < 8 or (len(value) < 20 and value.isalpha() and value[1:].islower())


def _label(keyword: str) -> str:
    return _LABELS.get(keyword[:3].lower(), "credential")


def _is_assigned_secret(text: Text, match: re.Match[str], value: str) -> bool:
    before = text.before(match.start(), 40)
    name = _read_name(before, match["keyword"])
    if name is None or (before.endswith(":") and "arn:" in text.before(match.start(), 80)):
        return False
    if match["suffix"] and (is_hash_or_uuid(value) or not is_generated(value)):
        return False
    # Vault's "secret id" is itself a credential.
    if name.label != "secret" and (match["aside"] or "").strip().lower() in _ATTRIBUTES:
        return False
    is_option = tail(before, ALPHANUMERIC + "-").startswith("--")
    if (match["phrase"] is None or is_option) and "\n" not in match["gap"] and not match["aside"]:
        return _is_secret_for(name, value)
    return _is_secret_for(name, value) and _is_secret_in_prose(name, match, value)


def _read_name(before: str, keyword: str) -> _Name | None:
    """Classify a keyword by the text before it. Return None if it can't be a credential."""
    label = _label(keyword)
    words = compiled("[A-Z]?[a-z0-9]+|[A-Z0-9]+").findall(tail(before, ALPHANUMERIC + "_-. "))
    kind = words[-1].lower() if words else ""
    is_secret_kind = kind.endswith(_SECRET_KINDS)
    is_word_end = before[-1:].isalpha() and before[-1].isupper() == keyword[0].isupper()
    if kind in _OTHER_KINDS:
        return None
    if keyword.lower() in ("key", "pass", "passe") and is_word_end:  # monkey, bypass
        return _Name(label, True) if is_secret_kind or kind == "db" else None
    is_setting = keyword.isupper() and before.endswith("_")
    if keyword.lower() == "pass":
        return _Name(label, is_setting or is_secret_kind or kind == "db")
    is_credential = is_secret_kind or label not in ("key", "token")
    return _Name(label, is_credential, is_setting, kind in _REFERENCE_KINDS)


def _is_secret_for(name: _Name, value: str) -> bool:
    if name.label == "secret" and _is_stored_secrets_name(name, value):
        return False
    if name.is_credential and name.label in ("password", "secret"):
        return len(value) >= 8 and is_password(value)
    if len(value) < 16 or not is_generated(value):
        return False
    if name.is_credential:
        return True
    if compiled(rf"[a-z]+:[a-z0-9:-]*{UUID}").fullmatch(value):  # An id, as in `lock:<uuid>`.
        return False
    if is_hash_or_uuid(value):
        return "-" not in value and len(value) >= 32 and (name.is_setting or name.label != "key")
    return name.label != "key" or (len(value) >= 20 and _is_mixed_case(value))


def _is_stored_secrets_name(name: _Name, value: str) -> bool:
    """Match a name such as `ghcr-creds-eu1`, though few of its parts are English words."""
    if name.is_reference and compiled(_DNS_NAME).fullmatch(value):
        return True
    # A generated password comes in groups of one length.
    return bool(compiled(_KEBAB_CASE).fullmatch(value)) and len({*map(len, value.split("-"))}) > 1


def _is_secret_in_prose(name: _Name, match: re.Match[str], value: str) -> bool:
    """Apply stricter tests in prose, where a value may be unrelated to the name before it."""
    aside = (match["aside"] or "").split()
    is_statement = bool(match["phrase"]) and (not aside or aside[0] in ("for", "of", "is", "was"))
    if is_hash_or_uuid(value):
        if name.is_credential:
            return len(value) >= 16 and (is_statement or not aside)
        return is_statement and not aside and name.label == "token"
    if len(value) >= 16 and _is_mixed_case(value) and is_generated(value):
        return True
    if name.label != "password" or not name.is_credential:
        return is_statement and name.is_credential and value.isalnum() and is_generated(value)
    return (is_statement or not aside) and (
        _is_mixed_case(value) or (is_statement and any(map(str.isdigit, value)))
    )


def _is_mixed_case(value: str) -> bool:
    """Return whether a value has both cases and doesn't look like code or a path."""
    return (
        value != value.lower()
        and value != value.upper()
        and not compiled(r"[a-z]{4}[./(][a-z]{3}|\]\(").search(value)
    )


def _read_table(text: Text, offset: int) -> tuple[list[Hit], int]:
    """Return the secrets in the table whose header row is at `offset`, and where it ends."""
    lines = text.lines_from(text.raw.rfind("\n", 0, offset) + 1)
    start, head = next(lines)
    end = start + len(head)
    if not compiled(_DELIMITER_ROW).fullmatch(next(lines, (0, ""))[1][:200]):
        return [], end
    names = [_column_name(cell) for cell in head.split("|")]
    hits = []
    for start, row in lines:
        if "|" not in row:
            break
        end = start + len(row)
        for name, cell in zip(names, row.split("|"), strict=False):
            value = cell.strip(" \t`*\"'")
            if (
                name
                and " " not in value
                and not _is_plain_word(value)
                and _is_secret_for(name, value)
            ):
                at = start + cell.index(value)
                hits.append(Hit(at, at + len(value), name.label))
            start += len(cell) + 1
    return hits, end


def _column_name(cell: str) -> _Name | None:
    title = cell.strip(" \t`*")[-60:]
    match = compiled(_NAME + "$").search(title)
    return _read_name(title[: match.start()], match["keyword"]) if match else None
