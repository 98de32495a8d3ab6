"""`new adr --body` in a folder with its own template and no front matter."""

import datetime

import pytest

BODY = "## Context\n\nWe wait.\n\n## Decision\n\nUse X.\n\n## Consequences\n\nFaster.\n"
TEMPLATES = {
    "none": None,
    "no fields": "# Title\n\n## Context\n\nAdvice\n",
    "status later": "# NUMBER. TITLE\n\n## Context\n\nAdvice\n\n## Status\n\nSTATUS\n",
    "changelog": "# ADR {N}: {TITLE}\n\n## Changelog\n\n- {date}: {Advice}\n\n## Status\n\n"
    '> Advice: "proposed" or "accepted".\n\n{Deprecated|Proposed|Accepted}\n\n## Context\n',
    "labels": "# [title]\n\n* Status: [proposed | accepted]\n* Deciders: [Advice] <!-- Advice -->\n"
    "* Scope: <Advice on\n  two lines>\n* Date: [YYYY-MM-DD]\n\n## Context\n",
}


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_record_is_proposed_and_dated_in_the_folders_dialect(folder, template):
    folder.write("kmgen.toml", 'dir = "adr"\n[kinds.adr]\nrequire = ["title", "status"]\n')
    folder.write("adr/0001-a.md", f"# 1. A\n\nDate: 2024-03-01\n\n## Status\n\nAccepted\n\n{BODY}")
    if text := TEMPLATES[template]:
        folder.write("adr/template.md", text)
    path = folder.kmgen("new", "adr", "Use X", "--body", "-", stdin=BODY).out.strip()
    note, written = folder.notes()[path], folder.read(path)
    assert (note["status"], note["date"]) == ("proposed", datetime.date.today().isoformat())
    assert written.startswith("# 2. Use X\n") and written.endswith(BODY)
    assert "Advice" not in written
