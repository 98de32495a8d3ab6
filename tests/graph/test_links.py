import pytest

ADR = "knowledge/decisions/ADR-007-use a queue (v2).md"
LESSON = "knowledge/lessons-learned/db/pool.md"
ADDRESS = "../../decisions/ADR-007-use%20a%20queue%20%28v2%29.md"


@pytest.fixture
def pair(folder):
    folder.write(ADR, "# ADR-007: Use a queue\n\n## Cost & risk\n\n## Größe\n")
    return folder


@pytest.mark.parametrize(
    "text",
    [
        f"[q]({ADDRESS})",
        "[q](<../../decisions/ADR-007-use a queue (v2).md> 'title')",
        f"[q][1]\n\n[1]: {ADDRESS}#cost--risk",
        f"[q]({ADDRESS}#größe)",
        f'<a href="{ADDRESS}">q</a>',
        f"[q]({ADDRESS.replace('.md', '.html')})",
        f"[q](/knowledge/{ADDRESS[6:]})",
        "[[adr-007-use a queue (v2)]]",
        "[[decisions/ADR-007-use a queue (v2)#Cost & risk|q]]",
        "| a |\n|-|\n| [[ADR-007-use a queue (v2)\\|q]] |",
        "[[Use a queue]]",
        *("See ADR-7.", "(ADR 007)", "ADR-007を参照"),
        *(
            f"---\nrelated_adrs: [{value}]\n---\n"
            for value in ("7", "ADR-7", '"#7"', '"[[ADR-007]]"')
        ),
        "---\nrelated:\n  adrs: [007]\n---\n",
        "---\nrelated_adrs: decisions/ADR-007-use a queue (v2)\n---\n",
        "---\nrelations: [{type: caused-by, target: ADR-7}]\n---\n",
    ],
)
def test_every_form_of_link_shows_at_both_ends(pair, text):
    pair.write(LESSON, text)
    notes = pair.notes()
    assert (notes[LESSON]["links"], notes[ADR]["backlinks"]) == ([ADR], [LESSON])
    assert pair.findings() == []


@pytest.mark.parametrize(
    "text",
    [
        *(
            "`ADR-7`",
            "```\nADR-7 [x](gone.md)\n```",
            "<!-- ADR-7 [x](gone.md) -->",
            "ADR-70 ADR-7.1",
        ),
        *("https://example.com/adr-7", "[ADR-7](https://example.com/)", "if [[ -f x ]]; then"),
        *("[a](@handle) [b](b@example.org) [c](mailto:c) [d]({{ url }})", "[s](/static/x.png)"),
        *("[i](../../../../../issues/3)", "[me](../../me.md)", "---\nsupersedes: JIRA-12\n---\n"),
        "<!-- kmgen:backlinks -->\n[x](gone.md) ADR-7\n<!-- /kmgen:backlinks -->",
    ],
)
def test_text_that_is_not_a_link_between_notes(pair, text):
    pair.write(LESSON, text)
    assert pair.notes()[LESSON]["links"] == []
    assert pair.findings(rule="broken-link") == []


def test_folders_that_each_count_from_one_are_separate_sequences(folder):
    for service in "ab":
        folder.write(f"knowledge/svc/{service}/0001-x.md", "# X")
        folder.write(f"knowledge/svc/{service}/0002-y.md", "# Y")
    folder.write("knowledge/svc/a/0002-y.md", "---\nsupersedes: 1\n---\n# Y")
    folder.write("knowledge/lessons/z.md", "ADR-1 could be either.")
    notes = folder.notes()
    assert notes["knowledge/svc/a/0001-x.md"]["claimed_by"] == ["knowledge/svc/a/0002-y.md"]
    assert notes["knowledge/lessons/z.md"]["links"] == []
    assert folder.findings(rule="duplicate-number") == []


@pytest.mark.parametrize(
    ("other", "clash"),
    [("db/002-b.md", True), ("ACME-ADR-0002-b.md", False), ("0002-a.de.md", False)],
)
def test_which_numbers_clash(folder, other, clash):
    for name in ("0001-x.md", "0002-a.md", other):
        folder.write(f"knowledge/adr/{name}", "# X")
    assert len(folder.findings(rule="duplicate-number")) == 2 * clash


def test_an_ambiguous_date_is_resolved_by_the_folder_or_explained(folder):
    path = folder.write("knowledge/0001-a.md", "# A\n\nDate: 04/05/2024\n")
    assert folder.notes()[path]["date"] is None
    [doubt] = folder.findings()
    assert doubt["severity"] == "warning"
    assert "2024-05-04 or 2024-04-05" in doubt["message"]
    for written, date in (("25/05/2024", "2024-05-04"), ("05/25/2024", "2024-04-05")):
        folder.write("knowledge/0002-b.md", f"# B\n\nDate: {written}\n")
        assert (folder.notes()[path]["date"], folder.findings()) == (date, [])


def test_a_side_guide_among_records_is_not_a_note(folder):
    records = [folder.write(f"knowledge/adr/000{n}-x.md", "# X") for n in (1, 2, 3)]
    folder.write("knowledge/adr/how-we-decide.md", "# How we decide\n\nWe talk.")
    assert list(folder.notes()) == records


def test_an_entry_of_a_concept_file_is_linked_and_shown_on_its_own(folder):
    patterns = folder.write(
        "knowledge/concepts/patterns.md",
        "# Patterns\n\n## Pattern Template\n\n## Back off\n\nWait longer.\n\n## Bulkhead\n\n"
        "Walls.\n",
    )
    folder.write(
        "knowledge/concepts/gotchas.md", "# G\n\n## Instructions\n\n## Add Your Gotchas Below\n"
    )
    lesson = folder.write("knowledge/lessons/a.md", "[[Back off]]")
    assert list(folder.notes()) == [patterns, lesson]
    assert folder.notes()[lesson]["links"] == [patterns]
    shown = folder.kmgen("show", "patterns#back-off").out
    assert "Wait longer." in shown
    assert "Walls." not in shown


def test_a_proposal_to_supersede_retires_nothing(folder):
    old = folder.write("knowledge/adr/0001-a.md", "Status: accepted")
    folder.write("knowledge/adr/0002-b.md", "Status: proposed\n\nSupersedes ADR-1")
    assert (folder.notes()[old]["superseded_by"], folder.findings()) == ([], [])


def test_an_example_or_a_bracketed_web_link_is_no_link_to_a_note(pair):
    pair.write("kmgen.toml", "format = 2\n")
    pair.write(LESSON, '"ADR-007: Choosing PostgreSQL" is a title. [[Docs]](https://example.com/a)')
    pair.write("knowledge/real.md", f'See "ADR-007: Queues for jobs" and [[it]](../{LESSON}).')
    notes = pair.notes()
    assert (notes[LESSON]["links"], notes["knowledge/real.md"]["links"]) == ([], [ADR, LESSON])
    assert pair.findings(rule="broken-link") == []


def test_pasted_toml_is_no_wikilink(folder):
    folder.write(LESSON, '[[queues.jobs]]\nname = "jobs"\n\n[[Gone]]\nis another note.\n')
    [found] = folder.findings(rule="broken-link")
    assert "[[Gone]]" in found["message"]


def test_supersede_without_an_s_answers_a_successor(folder):
    folder.write("knowledge/adr/0001-a.md", "# A\n\nStatus: superseded by ADR-2\n")
    folder.write("knowledge/adr/0002-b.md", "# B\n\nStatus: aceito\n\n- Supersede ADR-1\n")
    assert folder.findings(rule="one-sided-supersede") == []
