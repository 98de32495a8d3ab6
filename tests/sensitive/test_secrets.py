import base64
import json
import marshal
import textwrap

import pytest

from kmgen.core.patterns import PatternError
from kmgen.sensitive.scanner import find_sensitive, mask
from tests.sensitive.samples import HARMLESS
from tests.tokens import (
    CONTEXTS,
    NAMED_SECRETS,
    VENDOR_SHAPES,
    aws_key,
    github_token,
    make,
    private_key,
)


def values(text, patterns=()):
    return [text[match.start : match.end] for match in find_sensitive(text, patterns)]


@pytest.mark.parametrize("shape", VENDOR_SHAPES)
def test_a_vendors_token_is_found_whole_in_every_context(shape):
    token = make(shape)
    for context in CONTEXTS.values():
        assert values(context.format(token)) == [token], context


@pytest.mark.parametrize(("context", "shape"), NAMED_SECRETS)
def test_a_named_secret_is_masked_and_nothing_else(context, shape):
    assert mask(context.format(make(shape))) == context.format("[redacted]")


def test_harmless_text_is_not_reported():
    assert [text for text in HARMLESS if find_sensitive(text)] == []


@pytest.mark.parametrize("kind", ["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "])
@pytest.mark.parametrize(
    "write",
    [str, json.dumps, lambda key: textwrap.indent(key, "> "), lambda key: key.replace("\n", " ")],
)
def test_a_private_key_spans_its_body(kind, write):
    text = f"a\n{write(private_key(kind))}\nb"
    [match] = find_sensitive(text)
    assert (match.label, match.line) == ("private key", 2)
    assert match.fingerprint == find_sensitive(private_key(kind))[0].fingerprint
    assert mask(text) == f"a\n{write('[redacted]')}\nb"


def test_a_private_key_with_headers_or_without_its_end():
    first, *body, _ = private_key().split("\n")
    text = "\n".join([first, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,AB", "", *body[:3]])
    assert mask(text + "\n\nAfter that") == "[redacted]\n\nAfter that"


def test_a_putty_key():
    assert mask(make("Private-Lines: 2\n<b64>\n<b22>==\nPrivate-MAC: <h64>\n")) == "[redacted]\n"


def test_a_login_in_base64():
    login = base64.b64encode(make("deploy:<a14>").encode()).decode()
    assert values(f'{{"auth": "{login}"}}') == [login]


def test_an_aws_secret_beside_its_access_key():
    assert mask(f"ci,{aws_key()},{make('<b40>')}") == "ci,[redacted],[redacted]"


def test_a_token_whose_underscore_markdown_escaped():
    assert mask(github_token().replace("_", "\\_")) == "[redacted]"


def test_a_match_describes_its_place_and_hides_its_value():
    first, again, other = find_sensitive(
        f"é\ud800\ntoken: {github_token()}\n\n{github_token()} {github_token(1)}"
    )
    assert first[:5] == ("secret", "GitHub token", 2, 10, 50)
    assert (first.preview, again.line, other.line) == ("ghp_…", 4, 4)
    assert first.fingerprint == again.fingerprint != other.fingerprint
    assert marshal.loads(marshal.dumps(tuple(first))) == first


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("{} <!-- pragma: allowlist secret -->", True),
        ("| {} <!-- pragma: allowlist secret --> | b |", True),
        ("{}  # pragma: allowlist secret", True),
        ("{} /* pragma: whitelist secret */", True),
        ("  // pragma: allowlist nextline secret\n{}", True),
        ("<!-- pragma: allowlist nextline secret -->\n{}", True),
        ("<!-- pragma: allowlist secret -->\n{}", False),
        ("<!-- pragma: allowlist nextline secret -->\na\n{}", False),
        ("{} needs `pragma: allowlist secret`", False),
    ],
)
def test_pragmas_allow_but_never_unmask(text, allowed):
    [match] = find_sensitive(text.format(github_token()))
    assert match.allowed is allowed
    assert mask(text.format(github_token())) == text.format("[redacted]")


def test_a_users_pattern_is_a_secret_under_its_name():
    patterns = (("customer-id", r"CUST-\d{6}"), ("empty", "z*"))
    [match] = find_sensitive("a\nfor CUST-123456", patterns)
    assert match[:3] == ("secret", "customer-id", 2)
    assert mask("for CUST-123456.", patterns) == "for [redacted]."


def test_overlapping_matches_are_masked_as_one():
    assert mask(f"id={github_token()} ok", (("id", "id=ghp"),)) == "[redacted] ok"


def test_a_bad_pattern_is_named():
    with pytest.raises(PatternError, match=r"\[scan.patterns\] mine: .*missing \)"):
        find_sensitive("text", (("mine", "a("),))


def encoded(text):
    return base64.b64encode(text.encode()).decode()


WALLET = "0x" + "".join(c.upper() if n % 3 else c for n, c in enumerate(make("<h40>")))


@pytest.mark.parametrize(
    "text",
    [
        f"token id: hash({WALLET}, 1)",
        f"token: keccak256({WALLET},1)",
        f"token address: {make('<a44>')}",
        *(
            f"Authorization = {scheme} + credentials"
            for scheme in ("AWS4-HMAC-SHA256", '"SDK-HMAC-SHA256-V2"', "WECHATPAY2-SHA256-RSA2048")
        ),
        "imagePullSecret: ghcr-pull-eu1",
        "existingSecret: pgsql-x7f9c2",
        "secret: gcr-creds-eu1",
        "initScriptsSecret: shop-postgresql-initdb",
        *(
            f"password: {encoded(dummy)}"
            for dummy in ("password123", "admin123", "changeme\n", "P@ssw0rd", "postgres")
        ),
        "api-key: API_KEY=abc123def456",
        "grep -E 'PRIVATE KEY|AKIA[0-9A-Z]{16}'",
        make("unlock --token build:s-1:<h8>-<h4>-<h4>-<h4>-<h12>"),
    ],
)
def test_a_name_a_public_address_or_a_dummy_is_not_a_secret(text):
    assert values(text) == []


@pytest.mark.parametrize(
    ("context", "value"),
    [
        ("password: {}", encoded(make("<a14>"))),
        ("password: {}", encoded("Winter" + "2291!")),
        ("token: {}", encoded(make("test:<a24>"))),
        ("pullSecret: {}", encoded(json.dumps({"password": make("<a20>")}))),
        ("existingSecret: {}", make("<h32>")),
        ("client_secret: {}", make("prod-<h24>")),
        ("secret: {}", "-".join(("qzvk", "xjwp", "hgfz", "mkqv"))),
        ("private_key: {}", make("0x<h64>")),
        ("api-key: API_KEY={}", make("<a32>")),
        ("Authorization = {}", make("<a32>")),
    ],
)
def test_a_real_value_in_the_same_place_is_a_secret(context, value):
    assert values(context.format(value)) == [value]
