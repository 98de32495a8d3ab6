import base64
import subprocess
import sys

import pytest

from kmgen.sensitive.baseline import Baseline
from kmgen.sensitive.scanner import find_sensitive
from tests.tokens import JWT, aws_key, github_token, make, private_key

# detect-secrets hashes these whole, or nearly so.
EXACT = {
    "aws": aws_key,
    "stripe": lambda seed: make("sk_live_<a99>", seed),
    "slack": lambda seed: make("xoxb-<d12>-<d13>-<a24>", seed),
    "url": lambda seed: make("postgres://app:<a16>@db.acme.io", seed),
    "keyword": lambda seed: make('password = "<a16>"', seed),
    "quoted": lambda seed: make('"ghp_<a36>"', seed),
    "webhook": lambda seed: make("https://hooks.slack.com/services/T<A9>/B<A9>/<a24>", seed),
    "jwt": lambda seed: make(JWT.replace("eyJ<a33>.eyJ<u120>", jwt_start(seed)), seed),
}
# Of these it hashes only the prefix.
BY_PREFIX = {
    "github": github_token,
    "gitlab": lambda seed: make("glpat-<a20>", seed),
    "job": lambda seed: make("glcbt-1a_<a20>", seed),
    "key": lambda seed: private_key(seed=seed),
}
KINDS = EXACT | BY_PREFIX


def jwt_start(seed):
    parts = [b'{"alg":"HS256"}', b'{"sub":"user-%d"}' % seed]
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def note(*secrets):
    return "# Title\n\n" + "".join(f"Use {secret} here.\n" for secret in secrets)


def recorded_text(path):
    return note(KINDS[path.removeprefix("notes/").removesuffix(".md")](0))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("baseline")
    (root / "notes").mkdir()
    for kind in KINDS:
        (root / f"notes/{kind}.md").write_text(recorded_text(f"notes/{kind}.md"))
    command = [sys.executable, "-m", "detect_secrets", "-c1", "scan", "--all-files", "--no-verify"]
    return subprocess.check_output(command, cwd=root)


def covered(baseline, kind, text):
    return [baseline.covers(f"notes/{kind}.md", text, match) for match in find_sensitive(text)]


@pytest.mark.parametrize("kind", KINDS)
def test_the_recorded_secret_is_covered_in_its_file_wherever_it_moves(data, kind):
    text = note(KINDS[kind](0))
    assert covered(Baseline(data), kind, text) == [True]
    assert covered(Baseline(data), kind, "\n\n" + text + text) == [True, True]
    assert covered(Baseline(data), "other", text) == [False]


@pytest.mark.parametrize("kind", KINDS)
def test_a_second_secret_of_the_kind_is_found(data, kind):
    text = note(KINDS[kind](0), KINDS[kind](1))
    assert covered(Baseline(data), kind, text) == [True, False]


@pytest.mark.parametrize("kind", sorted(EXACT.keys() - {"quoted"}))
def test_a_replaced_secret_is_found(data, kind):
    assert covered(Baseline(data), kind, note(KINDS[kind](1))) == [False]


def test_a_whole_hash_overrides_the_prefix(data):
    old, new = EXACT["quoted"](0), EXACT["quoted"](1)
    assert covered(Baseline(data), "quoted", note(new, old)) == [False, True]


@pytest.mark.parametrize("kind", BY_PREFIX)
def test_history_identifies_the_value_of_a_prefix_entry(data, kind):
    baseline = Baseline(data, recorded_text)
    old, new = KINDS[kind](0), KINDS[kind](1)
    assert covered(baseline, kind, note(new)) == [False]
    assert covered(baseline, kind, note(new, old)) == [False, True]


def test_without_history_two_moved_tokens_are_both_reported(data):
    text = "\n" + note(github_token(0), github_token(1))
    assert covered(Baseline(data), "github", text) == [False, False]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_written_on_windows(data, encoding):
    written = data.decode().replace("notes/", "notes\\\\").replace("\n", "\r\n").encode(encoding)
    assert covered(Baseline(written), "aws", note(aws_key())) == [True]


@pytest.mark.parametrize("empty", [None, b"", b"\n"])
def test_no_baseline_covers_nothing(empty):
    assert covered(Baseline(empty), "aws", note(aws_key())) == [False]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (b"<<<<<<< HEAD", "not valid JSON"),
        (b"\xff\xff\xff", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "results"),
        (b'{"results": {"a.md": [{}]}}', "results"),
        (b'{"results": {"a.md": 1}}', "results"),
    ],
    ids=range(6),
)
def test_a_broken_baseline_names_the_cause(broken, cause):
    with pytest.raises(ValueError, match=cause):
        Baseline(broken)
