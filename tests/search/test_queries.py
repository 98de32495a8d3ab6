import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmgen.search.search import is_strong, search
from kmgen.workspace.project import project_workspace


def test_a_hit_has_the_contracts_fields(notes):
    notes.adr(1, "Use a queue", "An opening line.\n\n## Why\n\nThe broker buffers bursts.")
    assert notes.hits("broker") == [
        {
            "path": "knowledge/decisions/ADR-001-x.md",
            "title": "Use a queue",
            "kind": "adr",
            "status": "accepted",
            "scope": "project",
            "snippet": "The broker buffers bursts.",
        }
    ]
    assert notes.text("broker").splitlines() == [
        "[project] Use a queue (adr, accepted)",
        "  knowledge/decisions/ADR-001-x.md:13",
        "  The broker buffers bursts.",
    ]


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("It can't bind.", "can't"),
        ("It can’t bind.", "can't"),
        ("Look in src/db.py first.", "src/db.py"),
        ("Pass --force-with-lease.", "--force-with-lease"),
        ("`-bash: rg: command not found`", "-bash: rg: command not found"),
        ("Match with `=~`.", "=~"),
        ("Written in C++.", "C++"),
        ("Call getUserById.", "user by id"),
        ("Set MAX_IDLE_SECONDS.", "idle seconds"),
        ("The timezone matters.", "time zone"),
        ("Read the environment.", "env"),
        ("Remove the directory.", "delete folder"),
        ("Die Größe des Cafés", "grosse cafes"),
        ("A cafe menu", "CAFÉ"),
        ("Cafe\u0301 cre\u0300me", "crème"),
        ("数据库连接池耗尽导致超时", "连接池"),
        ("数据库连接池耗尽导致超时", "为什么连接会超时"),
        ("检查锁的状态", "锁"),
        ("キャッシュが無効になる問題", "キャッシュ"),
        ("Redisのキャッシュ", "redis"),
        ("데이터베이스를 백업한다", "백업"),
        ("Очередь переполнена", "очередь"),
    ],
)
def test_finds_what_was_written(notes, written, asked):
    notes.add("wanted", "A note", written)
    first = notes.hits(asked)[0]
    assert (first["title"], first["snippet"]) == ("A note", written)


def test_no_word_is_required_and_quotes_are_optional(notes):
    assert notes.names("why", "do", "nightly", "jobs", "keep", "retrying") == ["retries"]


def test_literal_code_beats_its_words(notes):
    notes.add("words", "User id", "The user id, and each user's id.")
    notes.add("code", "A long note", "Filler. " * 80 + "Index user_id.")
    assert notes.names("user_id") == ["code", "words"]


@pytest.mark.parametrize("query", ["ADR-7", "adr 007", "ADR-0007"])
def test_a_number_finds_the_record_then_its_mentions(notes, query):
    notes.adr(7, "Use a queue")
    notes.adr(70, "Use a cache")
    notes.add("mention", "About ADR-7", "See ADR-007, and ADR-7 again.")
    assert notes.names(query) == ["ADR-007-x", "mention"]


@pytest.mark.parametrize("typo", ["conection", "connetcion", "connextion", "ocnnection"])
def test_a_typo_is_corrected_and_shown(notes, typo):
    notice = f"No note has '{typo}'. Searched for 'connection' instead."
    assert notice in notes.text(typo)
    result = notes.project.kmgen("recall", typo, "--json")
    assert result.json["results"][0]["title"] == "Size the connection pool"
    assert notice in result.err


def test_an_unused_correction_is_not_mentioned(notes):
    assert "No note has" not in notes.text("failed jobs retried dayligt", "--limit", "1")


@pytest.mark.parametrize("query", ["", " ", "zebra", '"', "NEAR(", "title:*", "%", "\\"])
def test_nothing_found_is_no_error(notes, query):
    assert notes.hits(query) == []
    assert notes.text(query).startswith("No note matches.")


def test_any_text_is_a_valid_query(notes):
    workspace = project_workspace(start=str(notes.project.root))

    @given(st.text(st.characters() | st.sampled_from("\"'*^:(){}-+_% \0\udc80a池")))
    def finds_the_note(text):
        hits = search([workspace], f"{text} daylight").hits
        assert "Store times in UTC" in [hit.title for hit in hits]
        assert len(search([workspace], text).hits) <= 3

    finds_the_note()


def test_a_pasted_log_finds_its_note(notes):
    log = "\n".join(f"  at frame{n} (lib/file{n}.js:{n})" for n in range(300))
    assert notes.names(f"{log}\nError: hung waiting for a Postgres socket")[0] == "pool"


def test_a_mistyped_option_is_not_taken_for_a_word(notes):
    assert "--limit" in notes.text("jobs", "--limt", "3", code=2)


def test_filters(notes):
    notes.adr(1, "Queue jobs", front_matter="tags: [Queue, ops]")
    notes.adr(2, "Poll for jobs", status="rejected", front_matter="tags: queue")
    assert notes.names("jobs", "--kind", "lesson") == ["retries"]
    assert notes.names("jobs", "--status", "Rejected") == ["ADR-002-x"]
    assert len(notes.names("jobs", "--kind", "lesson", "--kind", "adr")) == 3
    assert len(notes.names("jobs", "--tag", "queue")) == 2
    assert notes.names("jobs", "--tag", "queue", "--tag", "ops") == ["ADR-001-x"]
    assert len(notes.names("jobs", "--limit", "2")) == 2
    assert "fewer filters" in notes.text("jobs", "--tag", "none")


def test_the_current_successor_ranks_above_what_it_replaced(notes):
    notes.adr(1, "Use RabbitMQ", status="superseded")
    notes.adr(2, "Use Kafka", status="superseded", front_matter="supersedes: [ADR-1]")
    notes.adr(3, "Use SQS", front_matter="supersedes: [ADR-2]")
    assert notes.names("rabbitmq") == ["ADR-003-x", "ADR-001-x"]
    assert "superseded by knowledge/decisions/ADR-003-x.md" in notes.text("rabbitmq")


def test_a_hit_has_the_status_and_title_that_list_shows(notes):
    notes.adr(1, "ADR-1: Queue on RabbitMQ")
    notes.adr(2, "Queue on Kafka", status="superseded", front_matter="supersedes: [ADR-1]")
    notes.adr(3, "Queue on SQS", status="on hold")
    listed = notes.project.kmgen("list", "--json").json["notes"]
    expected = {n["path"]: (n["status"], n["title"]) for n in listed if n["kind"] == "adr"}
    assert {hit["path"]: (hit["status"], hit["title"]) for hit in notes.hits("queue")} == expected
    assert notes.names("queue", "--status", "superseded") == ["ADR-002-x"]
    assert "accepted, knowledge/decisions/ADR-002-x.md claims to" in notes.text("rabbitmq")


def test_every_collection_is_searched(repo):
    for folder in ("shop", "billing"):
        repo.write(f"{folder}/adr/0001-queue.md", "# Use a queue\n\nStatus: Accepted\n")
    repo.write("billing/adr/chat-history/chat.md", "Which queue?\n")
    workspace = project_workspace(start=str(repo.root)).with_dirs("shop/adr", "billing/adr")
    hits = search([workspace], "queue", transcripts=True).hits
    assert sorted((hit.note.collection, hit.note.path) for hit in hits) == [
        ("billing/adr", "billing/adr/0001-queue.md"),
        ("billing/adr", "billing/adr/chat-history/chat.md"),
        ("shop/adr", "shop/adr/0001-queue.md"),
    ]


def test_a_proposal_replaces_nothing_yet(notes):
    notes.adr(1, "Use RabbitMQ")
    notes.adr(2, "Use Kafka", status="proposed", front_matter="supersedes: [ADR-1]")
    assert notes.names("rabbitmq") == ["ADR-001-x"]


def test_a_long_line_is_cut_around_the_match(notes):
    notes.add("long", "Long", "Filler words. " * 60 + "A zebra crossed. " + "More filler. " * 60)
    snippet = notes.hits("zebra")[0]["snippet"]
    assert "A zebra crossed." in snippet
    assert (snippet[0], snippet[-1], len(snippet) < 230) == ("…", "…", True)


def test_a_note_cannot_send_escape_codes_to_the_terminal(notes):
    notes.add("escape", "Escape", "A zebra \x1b[2J here.")
    assert "zebra \ufffd[2J" in notes.text("zebra")


@pytest.mark.parametrize(
    ("prompt", "strong"),
    [
        ("why are failed jobs retried forever?", True),
        ("Before Friday's launch, could you raise the connection pool size in the chart?", True),
        ("jobs", False),
        ("thanks, go on", False),
        ("rename the jobs page and give its footer a darker colour", False),
    ],
)
def test_only_a_close_match_is_strong(notes, prompt, strong):
    hits = search([project_workspace(start=str(notes.project.root))], prompt).hits
    assert any(is_strong(hit, prompt) for hit in hits) == strong


@pytest.mark.parametrize(
    ("between", "strong"),
    [("\n", True), ("\n\n" + "Prose. " * 99 + "\n\n", False)],
    ids=["near", "far"],
)
def test_words_scattered_over_a_long_note_are_not_strong(notes, between, strong):
    notes.adr(1, "Pick a vendor", between.join(["A rename.", "One function.", "Some comments."]))
    prompt = "rename this function and comment it"
    (hit,) = search([project_workspace(start=str(notes.project.root))], prompt).hits
    assert (hit.coverage, is_strong(hit, prompt)) == (1, strong)


@pytest.mark.parametrize(
    "preamble",
    [
        "Date: 2020-01-02\n\n## Status\n\nAccepted",
        "## Changelog\n\n- 2020-07-27: some fixes after the first round of comments",
        "| Scope | Every service that we run in any of our clusters |\n|-|-|",
        "**Deciders:** the platform team and all of its many friends",
    ],
)
def test_a_hit_by_title_shows_where_the_prose_starts(notes, preamble):
    prose = "We need one place from which to buy all our machines."
    notes.adr(1, "Pick a vendor", f"{preamble}\n\n## Context\n\n{prose}")
    assert notes.hits("vendor")[0]["snippet"] == prose


def test_a_wrapped_sentence_is_shown_from_its_start(notes):
    notes.add("zoo", "Zoo", "It was a long day at the gate. The keeper then let\nthe zebra out.")
    assert notes.hits("zebra")[0]["snippet"] == "The keeper then let the zebra out."


def test_a_note_of_headings_alone_has_no_passage(notes):
    notes.add("zoo", "Zebra", "## Problem\n\n<!-- What went wrong? -->\n\n## Solution")
    assert notes.hits("zebra")[0]["snippet"] == ""
