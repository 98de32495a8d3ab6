import random
import subprocess
import sys

import pytest

from kmgen.sensitive import scanner, tokens
from kmgen.sensitive.text import Text
from tests.sensitive.samples import HARMLESS, IMPERSONAL, PERSONAL
from tests.tokens import github_token, planted, private_key

CLEAN = HARMLESS + IMPERSONAL + [text for text, _, _ in PERSONAL]


def spliced(texts, rng):
    """Cut and join two texts at random, to put tokens next to unusual characters."""
    first, second = rng.sample(texts, 2)
    glue = rng.choice(["", " ", "\n", "_", "-", ".", "/", "%20", "\\n", "é", "İ", ":", "="])
    return first[: rng.randint(0, 2 * len(first))] + glue + second[rng.choice([0, 0, 0, 3, 9]) :]


def test_the_prefiltered_scan_finds_what_the_full_scan_finds(monkeypatch):
    rng = random.Random(0)
    texts = [*dict.fromkeys(text for _, text, _ in planted(seeds=1)), private_key()]
    texts = [*rng.sample(texts, 1200), private_key(), *CLEAN]
    texts += [spliced(texts, rng) for _ in range(1200)]
    quick = [scanner.find_sensitive(text) for text in texts]

    # Run every finder, every format, and every pattern at every offset.
    monkeypatch.setattr(
        scanner, "select_finders", lambda text, table: dict.fromkeys(f for _, f in table)
    )
    monkeypatch.setattr(tokens, "candidate_formats", lambda text: tokens.all_formats())
    monkeypatch.setattr(Text, "offsets", lambda text, literals: range(len(text.raw)))

    assert sum(map(bool, quick)) > 2000
    for text, found in zip(texts, quick, strict=True):
        assert scanner.find_sensitive(text) == found, text


@pytest.mark.parametrize(
    ("text", "imported"),
    [("\n\n".join(CLEAN), "[]"), (github_token(), "['detect_secrets']")],
    ids=["clean", "token"],
)
def test_heavy_libraries_load_only_for_a_hit(text, imported):
    program = (
        "import sys; from kmgen.sensitive import baseline, scanner;"
        "scanner.find_sensitive(sys.stdin.buffer.read().decode());"
        "print([name for name in ('detect_secrets', 'regex') if name in sys.modules])"
    )
    output = subprocess.check_output([sys.executable, "-c", program], input=text.encode())
    assert output.decode().strip() == imported
