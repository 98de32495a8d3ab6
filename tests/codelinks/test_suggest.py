"""Suggested globs: `govern --all`, its review and `--yes`."""

import os
import select
import subprocess

import pytest

from kmgen.codelinks.code_words import count_terms
from tests.codelinks.notes import WORKER, adr, lesson

CODE = {
    WORKER: "class JobRunner:\n    max_attempts = backoff_seconds = 3\n",
    "src/billing/invoice.py": "def invoice_total(tax_rate): return round_cents(tax_rate)\n",
    "src/web/session.py": "# ADR-3\ncookie_name = same_site = 'strict'\n",
    "src/web/views.py": "# ADR-5\ndef render(page): return page\n",
    "src/meetings.py": "def schedule(weekly): return weekly\n",
    "report.json": '{"text": "JobRunner max_attempts backoff_seconds worker invoice_total"}\n',
    "vendor/invoice.py": "invoice_total = tax_rate = round_cents = 1\n",
    "tests/test_invoice.py": "invoice_total = tax_rate = round_cents = 1\n",
}
NAMED, WORDS, CITED, PROCESS, IN_PASSING = (
    f"knowledge/decisions/ADR-00{number}-record.md" for number in range(1, 6)
)


@pytest.fixture
def repo(repo):
    for path, text in CODE.items():
        repo.write(path, text)
    adr(repo, 1, "Run one worker", "`JobRunner` in worker.py stops at `max_attempts`.")
    adr(repo, 2, "Round each invoice", "`invoice_total` applies the `taxRate` first.")
    adr(repo, 3, "Strict cookies", "Set `same_site` on the session cookie.")
    adr(repo, 4, "Hold weekly meetings", "We schedule meetings weekly.")
    adr(repo, 5, "Prefer boring tools", "They last.")
    adr(repo, 6, "Run two workers", "See worker.py.", status="Rejected")
    adr(repo, 7, "Run no worker", "See worker.py.", governs=[])
    repo.commit()
    return repo


def suggested(repo, *arguments):
    found = repo.kmgen("govern", "--json", *arguments).json["suggestions"]
    return {each["note"]: [glob["glob"] for glob in each["globs"]] for each in found}


def stated(repo):
    notes = repo.graph().notes
    return {p: n.governs for p, n in notes.items() if n.governs is not None and n.number != 7}


def test_each_kind_of_evidence_gives_a_glob_and_nothing_is_written(repo):
    before = repo.files()
    found = suggested(repo, "--all")
    assert list(found.items()) == [
        (CITED, ["src/web/session.py"]),
        (NAMED, [WORKER]),
        (IN_PASSING, ["src/web/views.py"]),
        (WORDS, ["src/billing/invoice.py"]),
    ]
    assert suggested(repo, "ADR-2") == {WORDS: found[WORDS]}
    result = repo.kmgen("govern", "--all")
    assert f"{WORKER}  (sure: it names worker.py)" in result.out
    assert "has its words `invoice`, `taxRate`, `invoice_total`" in result.out
    assert "4 of 5 notes" in result.err and repo.files() == before


def test_yes_writes_only_where_signs_agree(repo):
    assert suggested(repo, "--all", "--yes").keys() == {NAMED, CITED}
    assert stated(repo) == {NAMED: (WORKER,), CITED: ("src/web/session.py",)}
    again = repo.kmgen("govern", "--all", "--yes")
    assert "Nothing to change" in again.out and "2 notes need a review" in again.err


def test_yes_never_decides_where_a_rule_applies_and_passes_a_broken_note(repo):
    adr(repo, 3, "Strict cookies", "Set `same_site` on the session cookie.", forbid=["lax"])
    broken = repo.write(NAMED, repo.read(NAMED).replace("---\n", "---\na: [\n", 1))
    lesson(repo, "cents", "Round each invoice", "`invoice_total` in src/billing/invoice.py")
    before = repo.read(broken)
    repo.kmgen("govern", "--all", "--yes")
    assert stated(repo) == {"knowledge/lessons-learned/cents.md": ("src/billing/invoice.py",)}
    assert repo.read(broken) == before


def test_a_folder_that_the_title_names_is_suggested_unless_it_is_wide(repo):
    for name in ("post", "undo", "sum"):
        repo.write(f"src/ledger/{name}.py", f"def {name}(ledger_entry, book_id): pass\n")
    for number in range(4):
        repo.write(f"src/ledger/x{number}.py", "".join(f"u{number}v{n}\n" for n in range(99)))
    adr(repo, 8, "Keep a ledger", "Each `ledger_entry` has a `book_id`.")
    repo.commit()
    assert [*suggested(repo, "ADR-8").values()] == [["src/ledger/**"]]
    for number in range(4, 8):
        repo.write(f"src/ledger/x{number}.py", "".join(f"u{number}v{n}\n" for n in range(99)))
    (globs,) = suggested(repo, "ADR-8").values()
    assert sorted(globs) == [f"src/ledger/{name}.py" for name in ("post", "sum", "undo")]


def test_the_authors_own_globs_are_offered(repo):
    listed = adr(repo, 8, "Type all code", "See worker.py.", files=["src/{web,queue}/**", "!*.js"])
    quoted = adr(repo, 9, "Add headers", "Each of `src/**/*.py` has one, unlike `lib/*.c`.")
    repo.commit()
    found = suggested(repo, "--all")
    assert found[listed] == ["src/web/**", "src/queue/**", "!*.js"]
    assert found[quoted] == ["src/**/*.py"]


def test_a_script_that_carries_out_a_decision_is_not_sure(repo):
    repo.write("scripts/add_headers.py", "# ADR-8\nspdx_header = 1\n")
    note = adr(repo, 8, "Add headers", "scripts/add_headers.py writes the `spdx_header`.")
    repo.commit()
    assert suggested(repo, "ADR-8") == {note: ["scripts/add_headers.py"]}
    assert suggested(repo, "ADR-8", "--yes") == {}


def test_a_packages_record_matches_only_its_own_code(repo):
    repo.write("shop/invoice.py", "def invoice(): pass\n")
    note = repo.write("shop/docs/adr/0001-round.md", repo.read(WORDS))
    repo.commit()
    found = suggested(repo, "--all", "--dir", "knowledge", "--dir", "shop/docs/adr")
    assert found[note] == ["shop/invoice.py"] and found[WORDS][0] == "src/billing/invoice.py"


def test_new_suggests_from_the_words(repo):
    result = repo.kmgen("new", "lesson", "An invoice was rounded twice")
    assert result.err.endswith(f"kmgen govern {result.out.strip()} src/billing/invoice.py\n")


@pytest.mark.parametrize("arguments", [[], ["--all", "ADR-1"], ["ADR-1", "src/**", "--yes"]])
def test_arguments_that_conflict_are_refused(repo, arguments):
    assert "Usage" in repo.kmgen("govern", *arguments, code=2).err and not stated(repo)


def test_spellings_of_a_name_are_one_term():
    for text in ("LiveView", "live-view", "LIVE_VIEW", "liveView가"):
        assert count_terms(text).keys() == {"liv", "view", "live_view"}


def review(repo, argument, *answers):
    """Answer each prompt once it shows, and return all that the terminal showed."""
    keyboard, terminal = pytest.importorskip("pty").openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    shown = b""
    with subprocess.Popen(["kmgen", "govern", argument], cwd=repo.root, **streams) as process:
        try:
            for count, answer in enumerate(answers, 1):
                while shown.count(b"[s]:") + shown.count(b"by spaces:") < count:
                    assert select.select([keyboard], [], [], 60)[0], shown
                    shown += os.read(keyboard, 1 << 16)
                os.write(keyboard, answer.encode() + (b"" if answer == "\x04" else b"\n"))
            while process.poll() is None or select.select([keyboard], [], [], 0)[0]:
                if select.select([keyboard], [], [], 0.05)[0]:
                    shown += os.read(keyboard, 1 << 16)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    assert process.returncode == 0, shown
    return shown.decode()


def test_an_edit_starts_from_the_suggestion(repo):
    if "libedit" in pytest.importorskip("readline").__doc__:
        pytest.skip("Only GNU readline is known to start a line with text.")
    review(repo, WORDS, "e", " lib/**", "a")
    assert stated(repo) == {WORDS: ("src/billing/invoice.py", "lib/**")}


def test_the_review_saves_each_answer_and_goes_on_later(repo):
    edit = ("e", " ../x", "e", "\x15'src/queue/**' lib/**", "?", "1")  # Ctrl-U clears the line.
    shown = review(repo, "--all", "", *edit, "a", "\x04")
    assert stated(repo) == {NAMED: ("src/queue/**",), IN_PASSING: ("src/web/views.py",)}
    for text in ("Strict cookies", "cites it", "not a valid glob", "1 file: worker.py", "no file"):
        assert text in shown
    assert "3 notes left" in shown
    # The skipped note now comes last, after the one with no suggestion.
    shown = review(repo, "--all", "y", "x", "q")
    assert shown.index("Round each") < shown.index("weekly meetings") < shown.index("Strict")
    assert (stated(repo)[WORDS], stated(repo)[PROCESS]) == (("src/billing/invoice.py",), ())
    review(repo, "ADR-3", "a")
    assert "Every note in force" in repo.kmgen("govern", "--all").out
