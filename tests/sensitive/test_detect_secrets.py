"""What detect-secrets does for kmgen, and kmgen's plugins inside detect-secrets."""

import hashlib
import json
import sys

import pytest
from detect_secrets.plugins.base import RegexBasedDetector

from kmgen.hooks.main import REFUSED
from kmgen.sensitive import plugins
from kmgen.sensitive.scanner import find_sensitive, mask
from tests.tokens import aws_key, make

STOCK_SHAPES = {
    "AKIA<Z16>": "AWS access key",
    "A3TX<Z16>": "AWS access key",
    "AccountKey=<b86>==": "Azure storage key",
    "<h32>-us7": "Mailchimp key",
    "<h32>-us14": "Mailchimp key",
    "SG.<u22>.<u43>": "SendGrid key",
    "sq0csp-<u43>": "Square secret",
}


@pytest.mark.parametrize(("shape", "label"), STOCK_SHAPES.items())
def test_only_a_stock_detector_finds_these_formats(shape, label, monkeypatch):
    text = f"We sent {make(shape)} instead."
    assert [match.label for match in find_sensitive(text)] == [label]
    assert mask(text) == "We sent [redacted] instead."
    monkeypatch.setattr(RegexBasedDetector, "analyze_string", lambda self, string: ())
    assert label not in [match.label for match in find_sensitive(text)]


@pytest.mark.parametrize(
    "shape",
    ["xAKIA<Z16>", "AKIA<Z17>", "AKIA<Z15>", "<h33>-us1", "<h32>-us1-backup", "<h32>-us123"],
)
def test_part_of_a_longer_word_is_not_a_token(shape):
    assert find_sensitive(make(shape)) == []


def test_tokens_are_never_verified(monkeypatch):
    verified = []
    monkeypatch.setattr("detect_secrets.plugins.aws.AWSKeyDetector.verify", verified.append)
    assert find_sensitive(aws_key())
    assert verified == []


def test_a_plugin_that_the_baseline_names_is_not_loaded(repo):
    note = repo.write("knowledge/a.md", f"# A\n\n{aws_key()}\n")
    plugin = repo.root / repo.write("plugin.py", "open(__file__ + '.loaded', 'w').close()\n")
    baseline = {
        "plugins_used": [{"name": "Custom", "path": plugin.as_uri()}],
        "results": {note: [{"hashed_secret": "0" * 40, "line_number": 3}]},
    }
    repo.write(".secrets.baseline", json.dumps(baseline))
    assert "[secret]" in repo.kmgen("scan", code=1).out
    assert not (repo.root / "plugin.py.loaded").exists()


def test_detect_secrets_runs_the_plugins(folder):
    secrets = {
        "Vendor Token (kmgen)": ("deploy {}", make("sk-ant-api03-<u93>AA")),
        "Login Credential (kmgen)": ("mysql -u root -p{} shop", make("<a14>")),
        "Assigned Secret (kmgen)": ("DD_API_KEY={}", make("<h32>")),
    }
    lines = [context.format(value) for context, value in secrets.values()]
    folder.write("deploy.sh", "\n".join([*lines, "API_KEY=${API_KEY}\n"]))
    scan = (sys.executable, "-m", "detect_secrets", "scan", "--no-verify")
    results = folder.run(*scan, "--plugin", plugins.__file__, "--", "deploy.sh").json["results"]
    assert {
        (entry["type"], entry["line_number"], entry["hashed_secret"])
        for entry in results["deploy.sh"]
        if "kmgen" in entry["type"]
    } == {
        (kind, line, hashlib.sha1(value.encode()).hexdigest())
        for line, (kind, (_, value)) in enumerate(secrets.items(), 1)
    }


@pytest.mark.parametrize(
    ("text", "code"), [("Rotate the password.", 0), (aws_key(), REFUSED)], ids=["clean", "key"]
)
def test_the_commit_hook_imports_it_only_for_a_candidate(repo, text, code):
    repo.kmgen("init")
    repo.write("knowledge/lessons-learned/a.md", f"# A\n\n{text}\n")
    repo.git("add", "-A")
    hook = repo.run(
        sys.executable, "-X", "importtime", "-m", "kmgen", "hook", "pre-commit", code=code
    )
    assert ("detect_secrets" in hook.err) == bool(code)
