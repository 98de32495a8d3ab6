"""The audit on the health page."""

import re

from tests.codelinks.notes import adr
from tests.tokens import github_token

ALLOW = "# kmgen: allow violated-decision"


def test_health_counts_violations_and_lists_exceptions(repo):
    secret = github_token()
    adr(repo, 1, "Finish it", governs=["src/**"], enforce=[{"no_text": "TODO"}, {"no_text": "XXX"}])
    adr(repo, 2, "Try it", status="Proposed", governs=["src/**"], enforce=[{"no_text": "FIXME"}])
    adr(repo, 3, "Zebra", draft=True, governs=["src/**"], enforce=[{"no_text": "HACK"}])
    repo.write("src/a.py", f"# TODO\n# XXX\n# TODO {ALLOW} <b>until</b> {secret} is gone\n")
    repo.write("src/b.py", f"# HACK {ALLOW} for the zebra\nkey = '{secret}'  # FIXME soon\n")
    repo.commit()
    repo.kmgen("build")
    page = repo.read("site/health/index.html")
    rows = re.findall(r"(Finish it|Try it).*?<td>(\d)</td><td>(\d)</td><td>(\d)</td>", page)
    assert rows == [("Finish it", "2", "2", "1"), ("Try it", "1", "1", "0")]
    assert "(not in force)" in page and "src/a.py:3" in page and "&lt;b&gt;until" in page
    published = b"".join(data for path, data in repo.files().items() if path.startswith("site/"))
    assert secret.encode() not in published and b"zebra" not in published.lower()

    listed = repo.kmgen("check", "--audit").out
    assert "# FIXME soon" in listed and "Before you accept" in listed and secret not in listed
