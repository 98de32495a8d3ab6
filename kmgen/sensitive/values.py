"""Distinguishes credentials from placeholders, identifiers and examples."""

from functools import cache

from kmgen.sensitive.formats import UUID
from kmgen.sensitive.text import compiled

# Parts of the examples in vendors' manuals and RFCs, and of emulators' fixed keys.
_KNOWN_EXAMPLES = (
    *("SflKxwRJSM", "TJVA95OrM7", "KMUFsIDTnF", "dBjftJeZ4C", "dozjgNryP4"),  # jwt.io, RFC 7515
    *("eyJzb21lIjoicGF5bG9hZCJ9", "eyJmb28iOiJiYXIi"),  # PyJWT, jsonwebtoken
    *("2YotnFZFEj", "tGzv3JOkF0", "7Fjfp0ZBr1", "mF_9.B5f-4", "gX1fBat3bV"),  # RFC 6749, 6750
    *("4eC39HqLyj", "BQokikJOvB", "26PHem9AhJ"),  # Stripe
    *("16C7e42F29", "1B4a2e7783", "e72e16c7e4"),  # GitHub
    *("Eby8vdM02x", "C2y6yDjf5/"),  # Azurite, the Cosmos DB emulator
    *("DaGmWKa4Js", "1/fFAGRNJr"),  # Google
    *("AAHdqTcvCH", "ABC-DEF123"),  # Telegram
    *("wJalrXUtnF", "ZnCjm1XVW7", "c3VwYWJhc2UtZGVtby"),  # AWS, Discord, local Supabase
    *("123e4567-e", "550e8400-e", "dGhlIHNhbXBsZS"),  # UUIDs, RFC 6455
    *("1f2d1e2e67df", "39528$vdg7Jb", "599cec31ba", "25626fae79"),  # Kubernetes, DocSearch
)
_PLACEHOLDERS = (
    *("example", "sample", "placeholder", "redacted", "changeme", "replace", "dummy", "xxxxx"),
    *("insert", "notreal", "deadbeef", "abc123def"),
)
_SHORT_PLACEHOLDER = (
    r"(?<![A-Za-z0-9])(?:your|fake|YOUR|FAKE|Your|Fake)|(?:your|fake|YOUR|FAKE)[_-]"
)
_MAX_LENGTH = 4096
_WORD = r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])"
# Each letter, then those that often follow it in English: 96% of pairs in words, 37% in noise.
_FOLLOWERS = (
    "abcdfgiklmnprstuvwxy baeilorsuy cacehiklortuy dadeilorsu eabcdefgilmnpqrstvwxy faefilortu "
    "gaehilnorsu haeiort iabcdefglmnoprstvxz jeos keis ladeilostuy mabeimopsu nacdefgiklnostuvy "
    "oabcdfgiklmnoprstuvw paehiloprstuy qu racdegiklmnorstuvy sacehilopstuwy tacehiloprstuy "
    "uabcdegilmnprst vaei waehinor xceipt ypst ze"
)
_CALL = r"[$@:&*!]?[\w.:>-]{0,80}?[a-z]{3}[\w.:>!-]{0,40}+[(\[{<][\w$.:,=()\[\]<>{}*&/+-]*"
# Templates, shortened values, variables, regular expressions, paths and file names.
_CODE_OR_PATH = (
    r".*(?:\$\{|\$\(|\{\{|<%|#\{|://|\.\.\.|…|\*\*\*|••).*"
    r"|[$%]?[<{\[(].*[>}\])]|\([a-z]{2}[\w.]*|.*\(\?[:P].*"
    r"|[a-z_0-9]{3,}+=(?:[a-z_0-9.]++|True|False|None)"
    r"|[a-z]*+(?>[_.]++[a-z]++)++|[A-Z]++(?>_[A-Z]++)++"
    r"|[A-Z_]{0,40}(?:KEY|TOKEN|SECRET|PASSWORD)=.*|.*\[\^?(?:0-9|a-[fz]|A-[FZ]).*"
    r"|%\w+%|%\(\w+\)s|__\w+__"
    r"|\$(?:[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]*|env:\w+)"
    r"|(?:~|\.\.?|/[a-z.]{2,}|[A-Z]:)[/\\].*"
    r"|.*\.(?:json|pem|key|txt|ya?ml|md|env|p12|pub|js|ts|py)"
)
# Digests, password hashes, ciphertext, public keys and the names of stored secrets.
_NOT_SECRET = (
    r"(?i:sha-?\d{1,3}|md5|pbkdf2\w*|scram-sha-\d+|arn|vault|urn)[:$=-]"
    r"|\$(?:\d\w?|argon2\w*|apr1|y)\$"
    r"|X?ChaCha\d|[Ss]ecp\d{3}|Curve25519|HMAC-?SHA"
    r"|ENC[\[(]|pk[_.-]|phc_|sb_publishable_|age1|AAAA[BCE]\w{2}[zj]|ssh-|0x[0-9a-fA-F]{40}$"
    r"|eyJ(?:hbGci|0eXAi)|\d{4}-\d\d-\d\d|v?\d+\.\d+\.\d+|[\w.+-]+@[a-z0-9-]+(?:\.[a-z]{2,})+$"
)
# Addresses of wallets, contracts and content, alone or as an argument.
_PUBLIC_ADDRESS = (
    r"(?:[\w.]{0,40}[(\[:])?0x[0-9a-fA-F]{40}(?:$|[,)\]/:])"
    r"|(?:bc|tb|cosmos|osmo|addr|npub)1[02-9ac-hj-np-z]{38,}$|did:[a-z]+:|ibc/[0-9A-F]{64}$"
    r"|Qm[1-9A-HJ-NP-Za-km-z]{44}$|baf[ky][a-z2-7]{55}$"
)
# Signature schemes and cipher suites, such as `AWS4-HMAC-SHA256`.
_ALGORITHM = (
    r"(?i)(?:[a-z0-9]{1,10}[-_]){0,5}"
    r"(?:hmac|sha-?\d{1,3}|rsa|ecdsa|ed25519|aes-?\d{3}|[her]s(?:256|384|512))"
    r"(?:[-_][a-z0-9]{1,7}){0,4}"
)
_NAME_PART = r"(?:[A-Za-z]++\d{0,4}+[a-z]?+|\d{1,10}+[A-Za-z]{0,3}+|(?<=:)\+\d{7,15}+)"
_NAME = rf"{_NAME_PART}(?>[-_./:]++{_NAME_PART})++"
_STANDARD = r"[A-Z]{2,5}-?\d{2,4}[-_./]"
_JARGON = (
    r"(?i)pass(?:word|wd|phrase)|secret|test|change|^(?:p[a@4][s$5]{2}w[o0]rd|s3cr[e3]t|admin|root|"
    r"user|pass|postgres|mysql|redis|guest|demo|qwerty|hunter|letmein|foobar|mypass)\d*!?$|"
    r"argon2|pbkdf2|[bs]crypt|sha-?\d|base\d\d|aes-?\d|oauth|25519|utf-?\d|u?int\d|bytes\d|x509|"
    r"^[her]s\d{3}$|^\d+-?[a-z]+$|fido2|log4j"
)


def is_plausible_token(value: str) -> bool:
    """Return whether the part after a vendor's prefix could be real."""
    if _is_placeholder(value) or _is_filler(value) or len(set(value)) < 6:
        return False
    # Letters of one case, as in an AWS key, form words by chance more often.
    return _word_ratio(value) <= (0.8 if value.isupper() else 0.7)


def is_generated(value: str) -> bool:
    """Return whether a value of no known format looks randomly generated."""
    return (
        _may_be_secret(value)
        and _word_ratio(value) <= 0.7
        and not _is_identifier(value)
        and not value.isdigit()
        and _sequence_ratio(value, 2) < 0.6
        and not _is_name(value)
    )


def is_password(value: str) -> bool:
    """Return whether a value looks like a password, generated or chosen by a person."""
    if len(value) >= 12 and is_generated(value):
        return True
    if not _may_be_secret(value) or _is_jargon(value):
        return False
    if _is_name(value) or ("." in value and _is_identifier(value)):
        return False
    if any(map(str.isdigit, value)):
        return any(map(str.isalpha, value))
    return value[1:] != value[1:].lower() and not value.isupper() and _word_ratio(value) < 0.5


def is_hash_or_uuid(value: str) -> bool:
    """Return whether a value is hex or a UUID, which is a secret only if its name says so."""
    return bool(compiled(f"(?:0x)?[0-9a-fA-F]+|{UUID}").fullmatch(value))


def _may_be_secret(value: str) -> bool:
    return (
        value.isascii()
        and len(value) <= _MAX_LENGTH
        and len(set(value)) >= 5
        and not _is_placeholder(value)
        and not _is_filler(value)
        and not (compiled(_CALL).fullmatch(value) and _word_ratio(value) > 0.3)
        and not compiled(_CODE_OR_PATH).fullmatch(value)
        and not compiled(_NOT_SECRET).match(value)
        and not compiled(_PUBLIC_ADDRESS).match(value)
        and not compiled(_ALGORITHM).fullmatch(value)
        and not _encodes_a_dummy(value)
    )


def _encodes_a_dummy(value: str) -> bool:
    """Return whether a value is the base64 of a password such as `admin123` or `changeme`."""
    if not compiled(r"[A-Za-z0-9+/]{6,64}={0,2}").fullmatch(value):
        return False
    import binascii

    try:
        decoded = binascii.a2b_base64(value + "==").decode("ascii").rstrip("\n")
    except ValueError:
        return False
    login = compiled(r"(?:[\w.-]+:)?([\w!@#$%.+-]{4,})").fullmatch(decoded)
    if not login or (len(login[1]) >= 16 and is_generated(login[1])):
        return False
    password = login[1]
    return _is_placeholder(password) or _is_filler(password) or _is_jargon(password)


def _is_jargon(value: str) -> bool:
    return bool(compiled(_JARGON).search(value))


def _is_placeholder(value: str) -> bool:
    if compiled(_SHORT_PLACEHOLDER).search(value):
        return True
    lower = value.lower()
    # Random text sometimes spells a short word, but rarely in lower, upper or title case.
    return any(part in value for part in _KNOWN_EXAMPLES) or any(
        word in lower and (word in value or word.upper() in value or word.title() in value)
        for word in _PLACEHOLDERS
    )


def _sequence_ratio(value: str, step: int) -> float:
    """Return the fraction that repeats or counts up: `0000`, `abcd`, `a1b2c3` at step 2."""
    codes = value[:256].lower().encode("ascii", "replace")
    return sum(0 <= b - a <= 1 for a, b in zip(codes, codes[step:], strict=False)) / len(codes)


def _is_filler(value: str) -> bool:
    return _sequence_ratio(value, 1) > (0.6 if len(value) < 20 else 0.45)


def _is_name(value: str) -> bool:
    """Match words joined by punctuation, such as `db-credentials-v2` or `NIST800-63B`."""
    return bool(compiled(_NAME).fullmatch(value)) and (
        _word_ratio(value) > 0.4 or bool(compiled(_STANDARD).match(value))
    )


def _is_identifier(value: str) -> bool:
    """Match a name in code, where acronyms and digits may outnumber words: `X25519PublicKey`."""
    has_one_case = value in (value.lower(), value.upper())
    if has_one_case or not compiled(r"[A-Za-z_][\w.]{0,80}").fullmatch(value):
        return False
    words = [
        word for word in compiled("[A-Z]?[a-z]+").findall(value) if _count_rare_pairs(word) == 0
    ]
    length = sum(len(word) for word in words if len(word) > 2)
    return any(len(word) >= 6 for word in words) and length > 0.35 * len(value)


def _word_ratio(value: str) -> float:
    """Return the fraction of letters and digits that are in pronounceable words."""
    value = value[:256]
    words = [
        word for word in compiled(_WORD).findall(value) if _count_rare_pairs(word) <= len(word) // 5
    ]
    # Random letters form pairs by chance, so pairs count only beside longer words.
    short = sum(len(word) for word in words if len(word) == 2)
    long = sum(len(word) for word in words if len(word) > 2)
    return (long + min(short, long / 3)) / max(1, sum(map(str.isalnum, value)))


def _count_rare_pairs(word: str) -> int:
    word = word.lower()
    return sum(word[i : i + 2] not in _common_pairs() for i in range(len(word) - 1))


@cache
def _common_pairs() -> frozenset[str]:
    return frozenset(row[0] + letter for row in _FOLLOWERS.split() for letter in row[1:])
