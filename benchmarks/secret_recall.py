"""Measures the scanner against stock detect-secrets: recall, false positives and speed."""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from detect_secrets.core.scan import scan_file
from detect_secrets.settings import default_settings

from kmgen.sensitive.scanner import find_sensitive, mask
from tests.tokens import planted

SEEDS = 10
# Repeated into one long line, each of these would make a backtracking pattern quadratic.
WORST_CASES = [
    *("a", "eyJ-", "sk-", "key=", "token ", "password: a1", "| key ", "://a:", "a@", "a@b.co "),
    *("AKIA", "SG.", "-us1", "sq0csp-"),
    *("10.", "a.internal ", "/home/", "Bearer ", "-----BEGIN " + "PRIVATE KEY-----", "mysql -"),
]


def cpu_seconds(function, inputs):
    start = time.process_time()
    for one in inputs:
        function(one)
    return time.process_time() - start


def stock_scan(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "note.md")
        path.write_text(text, "utf-8")
        return list(scan_file(str(path)))


def report_recall():
    cases = list(planted(SEEDS))
    missed = Counter(kind for kind, text, secret in cases if secret in mask(text))
    print(f"found {len(cases) - missed.total()} of {len(cases)} planted secrets; missed: {missed}")
    sample = cases[::11]
    found = sum(bool(stock_scan(text)) for _, text, _ in sample)
    print(f"stock detect-secrets found {found} of a sample of {len(sample)}")


def report_real_notes(folder):
    files = sorted(file for name in ("til", "decisions") for file in (folder / name).rglob("*.md"))
    notes = {path: path.read_text("utf-8", "replace") for path in files}
    found = [(path, match) for path, text in notes.items() for match in find_sensitive(text)]
    print(f"{len(notes)} real notes: {Counter(match.rule for _, match in found)}")
    for path, match in found:
        if match.rule == "secret":
            print(f"  {path}:{match.line} {match.label}")
    texts = list(notes.values())
    sample = texts[:: max(1, len(texts) // 20)]
    ours = min(cpu_seconds(find_sensitive, texts) for _ in range(5)) / sum(map(len, texts)) * 1e6
    stock = cpu_seconds(stock_scan, sample) / sum(map(len, sample)) * 1e6
    print(f"CPU s/MB: {ours:.3f}, stock {stock:.1f} ({stock / ours:.0f} times)")


def report_growth():
    print("CPU s for one line of 100 KB and of 400 KB; linear is 4 times")
    for unit in WORST_CASES:
        small, large = (
            cpu_seconds(find_sensitive, [unit * (size // len(unit))]) for size in (100_000, 400_000)
        )
        print(f"  {unit!r:32}{small:7.3f}{large:7.3f}{large / max(small, 1e-3):5.1f} times")


def main(data):
    with default_settings() as settings:
        settings.disable_filters(
            "detect_secrets.filters.common.is_ignored_due_to_verification_policies"
        )
        report_recall()
        report_real_notes(data)
    report_growth()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
