"""Only a record's own status retires it, and replacing a part is an amendment."""

import pytest

OLD, NEW, OTHER = "adr/0003-a.md", "adr/0009-b.md", "adr/0004-c.md"
A, B = "[ADR-3](0003-a.md)", "[ADR-9](0009-b.md)"
FIELD = "supersedes: [ADR-3]\n"


def record(title, *, front="", top="", body="", status="Accepted"):
    front = front and f"---\n{front}---\n"
    decision = "## Decision\n\nWe send each job through it."
    return f"{front}# {title}\n\n- Status: {status}\n{top}\n\n{decision}\n\n{body}\n"


def write(folder, old=None, new=None):
    folder.write(OLD, record("Queue", **old or {}))
    folder.write(NEW, record("Stream", **new or {}))
    folder.write(OTHER, record("Log"))


def views(folder):
    graph = folder.graph("adr")
    return graph.view(graph.notes[OLD]), graph.view(graph.notes[NEW])


def kmgen(folder, *arguments, **options):
    return folder.kmgen(*arguments, "--dir", "adr", **options)


def assert_amended(folder):
    old, new = views(folder)
    assert (old.in_force, old.superseded_by, old.claimed_by) == (True, (), ())
    assert (old.amended_by, old.amends) == ((NEW,), ())
    assert (new.amends, new.amended_by, new.supersedes) == ((OLD,), (), ())


@pytest.mark.parametrize("front", ["", FIELD])
@pytest.mark.parametrize(
    "sentence",
    [
        "This replaces the provisioning parts of ADR-3.",
        "This supersedes ADR-3 point 2.",
        f"This ADR partially supersedes {A}.",
        "Supersedes [ADR-3 §2](0003-a.md).",
        f"Supersedes {A} for batch jobs.",
        "ADR-9 amends ADR-3.",
        "It extends ADR-4 and amends\nADR-3.",
        "Section 2 of ADR-3 is superseded by this record.",
        f"Supersedes:\n\n- ADR-2\n- Provisioning parts of {A}",
        f"Amends:\n\n- {A}",
        "Diese Entscheidung ersetzt Abschnitt 2 von ADR-3.",
        "Ersetzt ADR-3 teilweise.",
        "Cette décision remplace en partie l'ADR-3.",
        "Esta decisión reemplaza la sección 2 de ADR-3.",
        "Substitui parcialmente a ADR-3.",
        "Sostituisce il punto 2 di ADR-3.",
        "Dit besluit wijzigt ADR-3.",
        "Ersätter delvis ADR-3.",
        "Erstatter afsnit 2 i ADR-3.",
        "Korvaa osittain ADR-3.",
        "Zastępuje częściowo ADR-3.",
        "Заменяет пункт 2 ADR-3.",
        "Частково замінює ADR-3.",
        f"{A} の一部を置き換える。",
        "本决策取代 ADR-3 的第2节。",
        "部分取代 ADR-3。",
        "ADR-3의 일부를 대체한다.",
    ],
)
def test_the_newer_record_replaces_a_part(folder, front, sentence):
    write(folder, new={"front": front, "body": sentence})
    assert_amended(folder)


@pytest.mark.parametrize(
    "new",
    [
        {"front": "amends: [3]\n"},
        {"front": "partially_supersedes: [3]\n"},
        {"front": "supersedes: ADR-3 (section 2)\n"},
        {"front": "supersedes: [ADR-3]  # in part\n"},
        {"front": "relations: [{type: supersedes in part, target: ADR-3}]\n"},
        {"front": FIELD, "body": "The rest of ADR-3 remains in force."},
        {"top": "- Amends: 0003"},
        {"top": f"- Supersedes: {A} (the retry policy only)"},
        {"top": f"\nSupersedes {A}. Everything else still applies."},
        {"status": "Accepted (supersedes ADR-3 in part)"},
        {"body": "This replaces the polling loop of ADR-3."},
    ],
)
def test_a_field_or_a_second_sentence_narrows_the_claim(folder, new):
    write(folder, new=new)
    assert_amended(folder)


@pytest.mark.parametrize(
    "old",
    [
        {"top": "- Superseded by: ADR-9 (sections 2 and 3; section 1 still holds)"},
        {"top": "- 被取代：ADR-9（第2、3节；第1节仍然有效）"},
        {"top": "- **Superseded by**：ADR-9（§2 与 §3；§1 仍有效）"},
        {"top": f"\n> Superseded by {B} (section 2)"},
        {"top": f"\nAmended by {B}"},
        {"front": "superseded_by: ADR-9 (partly)\n"},
        {"front": "amended_by: [9]\n"},
        {"front": f"status: amended-in-part by {B}\n"},
        {"status": "Superseded by ADR-9 (sections 2 and 3; section 1 still holds)"},
        {"status": "Accepted; the cache is superseded by ADR-9"},
        {"top": "- Superseded by: ADR-9 (storage; the API contract still holds)"},
        {"top": "\nSuperseded by ADR-9 with respect to caching."},
        {"top": "- 置き換え先: ADR-9（第2節のみ）"},
        {"status": "superseded-in-part by ADR-9"},
        {"status": "Superseded by ADR-9 (cache only)"},
        {"status": "Superseded by ADR-9 for the cache"},
        {"status": f"**Superseded** by {B}, for batch jobs"},
        {"status": f"Superseded by {B} — retry policy only"},
        {"status": "Superseded by ADR-9 with respect to caching"},
        {"status": "Accepted; superseded by ADR-9 (cache only)"},
        {"status": "Ersetzt durch ADR-9 für den Cache"},
        {"front": "status: Superseded by ADR-9 for the cache\n"},
        {"top": "\n> Superseded by ADR-9 (cache only)"},
        {"top": "- Superseded by: ADR-9 for the cache"},
        {"status": "Partially superseded by ADR-9"},
        {"status": "Teilweise ersetzt durch ADR-9"},
        {"status": "已接受，部分被 ADR-9 取代"},
        {"status": "承認（ADR-9 により一部置換）"},
        {"status": "승인됨 (ADR-9로 일부 대체됨)"},
        {"body": "Section 2 is superseded by ADR-9."},
    ],
)
def test_the_older_record_says_that_a_part_is_replaced(folder, old):
    write(folder, old=old)
    assert_amended(folder)


@pytest.mark.parametrize(
    "text",
    [
        f"{A} を置換しない。",
        f"{A} を置き換えるものではない。",
        f"{A} の一部を置換しません。",
        f"{A}을 대체하지 않는다.",
        f"不取代 {A}。",
        f"本决策并不修改 {A}。",
        f"This does not supersede {A}.",
        f"This doesn't amend {A}.",
        f"Ersetzt {A} nicht.",
        f"Vervangt {A} niet.",
        f"Ersätter inte {A}.",
        f"Ne remplace pas {A}.",
        f"No reemplaza a {A}.",
        f"Не заменяет {A}.",
        f"- Supersedes: none (builds on {A})",
        f"- Supersedes: nothing; see {A}",
        f"- Supersedes: — (extends {A})",
        f"- Supersedes: ADR-4 (see also {A})",
        f"A later record may amend {A}.",
        f"Supersedes {A}? No.",
        f"未被 {A} 取代。",
        f"ADR-4 amends {A}.",
    ],
)
def test_a_denial_is_a_plain_link(folder, text):
    write(folder, new={"top": f"\n{text}"})
    old, new = views(folder)
    assert old.remarks() == []
    assert OLD not in (*new.supersedes, *new.amends)
    assert OLD in folder.notes("--dir", "adr")[NEW]["links"]


@pytest.mark.parametrize(
    "old",
    [
        {"body": "| Topic | State |\n|-|-|\n| speech defaults | **superseded by ADR-9** |"},
        {"top": "\n| Topic | State |\n|-|-|\n| speech defaults | **superseded by ADR-9** |"},
        {"body": "speech defaults | **superseded by ADR-9**"},
        {"body": f"- Speech defaults\n  - Superseded by {B}"},
        {"body": "### Speech\n\n**Superseded by:** ADR-9"},
        {"body": "### Speech\n\nStatus: superseded by ADR-9"},
        {"top": "- Superseded by: ADR-9 (once accepted)"},
        {"top": f"\n{B} に置換されない。"},
    ],
)
def test_a_row_or_a_sentence_far_down_is_no_status(folder, old):
    write(folder, old=old)
    view = views(folder)[0]
    assert (view.status, view.in_force, view.superseded_by) == ("accepted", True, ())


def test_an_options_status_does_not_retire_a_record_that_states_none(folder):
    write(folder)
    folder.write(OLD, "# Queue\n\n## Options\n\n### Polling\n\nStatus: Rejected\n")
    assert views(folder)[0].in_force


@pytest.mark.parametrize(
    "old",
    [
        {"status": f"Superseded by {B}"},
        {"status": "Superseded by ADR-9 (see section 2)"},
        {"status": "Superseded"},
        {"status": "Superseded by ADR-9 for performance reasons"},
        {"status": "Superseded by ADR-9 (kept for history only)"},
        {"status": "Superseded by ADR-9 (historical reference only)"},
        {"status": "Superseded by ADR-9: Streams for jobs"},
        {"status": "Superseded by [Streams for reads only](0009-b.md)"},
        {"top": f"- Superseded by: {B}"},
        {"front": "superseded_by: [9]\n"},
    ],
)
def test_its_own_word_retires_a_record(folder, old):
    write(folder, old=old, new={"front": FIELD})
    view = views(folder)[0]
    assert (view.status, view.retired, view.current) == ("superseded", True, (NEW,))
    assert view.remarks() == []


def test_every_line_of_a_wrapped_label_counts(folder):
    write(folder, new={"top": f"- **Supersedes**：{A}（队列）、\n  [ADR-4](0004-c.md)（日志）"})
    assert views(folder)[1].supersedes == (OLD, OTHER)


@pytest.mark.parametrize(
    "new",
    [
        {"front": FIELD},
        {"front": FIELD, "body": "This replaces section 2 of ADR-4."},
        {"top": f"- Supersedes: {A} (Queue)"},
        {"top": f"\nSupersedes {A}"},
        {"status": "Accepted, supersedes ADR-3"},
    ],
)
def test_fix_retires_on_an_unqualified_claim_and_says_so(folder, new):
    write(folder, new=new)
    old = views(folder)[0]
    assert (old.status, old.in_force, old.claimed_by) == ("accepted", True, (NEW,))
    assert f"{OLD}: accepted -> superseded by {NEW}" in kmgen(folder, "check", "--fix").err
    assert views(folder)[0].superseded_by == (NEW,)


@pytest.mark.parametrize(
    "new",
    [
        {"body": "This supersedes ADR-3."},
        {"top": f"- Supersedes: {A} (retries)"},
        {"top": "- Supersedes: [ADR-3](0003-a.md#decision)"},
        {"front": FIELD, "status": "On hold"},
        {"front": FIELD, "body": "Only its provisioning is replaced."},
        {"front": FIELD, "body": "This replaces the polling loop of ADR-3."},
    ],
)
def test_fix_leaves_any_other_claim_to_a_person(folder, new):
    write(folder, new=new)
    before = folder.files()
    (found,) = folder.findings("--dir", "adr", "--fix", rule="one-sided-supersede")
    assert f"`kmgen supersede {OLD} {NEW}`" in found["message"]
    assert folder.files() == before
    kmgen(folder, "link", NEW, OLD, "--as", "amends")
    assert_amended(folder)
    assert folder.findings("--dir", "adr", "--fix", rule="one-sided-supersede") == []


@pytest.mark.parametrize("front", ["", "tags: [x]\n"])
def test_a_proposal_supersedes_once_it_is_accepted(folder, front):
    rules = "governs: [src/**]\nforbid: [poll]\n"
    write(folder, old={"front": rules}, new={"front": front, "status": "Proposed"})
    before = folder.read(OLD)
    said = kmgen(folder, "supersede", "ADR-3", "ADR-9").err
    assert f"`kmgen mark {NEW} accepted`" in said
    assert "governs `src/**`; forbid `poll`" in said
    assert folder.read(OLD) == before
    old = views(folder)[0]
    assert (old.in_force, old.proposed_successors) == (True, (NEW,))
    assert folder.findings("--dir", "adr", rule="one-sided-supersede") == []
    kmgen(folder, "mark", "ADR-9", "accepted")
    old = views(folder)[0]
    assert (old.status, old.superseded_by) == ("superseded", (NEW,))


def test_an_earlier_amendment_is_not_a_successor(folder):
    write(folder, old={"status": "Superseded by ADR-4 (was: §3 superseded by ADR-9)"})
    assert views(folder)[0].superseded_by == (OTHER,)


@pytest.mark.parametrize(("stated", "written"), [('"0003"', '"0009"'), ("ADR-3", "ADR-0009")])
def test_fix_names_a_record_as_the_folder_does(folder, stated, written):
    write(folder, old={"front": "tags: [x]\n"}, new={"front": f"supersedes: [{stated}]\n"})
    folder.write(OLD, "---\nstatus: accepted\n---\n# Queue\n")
    kmgen(folder, "check", "--fix")
    assert f"superseded_by: [{written}]" in folder.read(OLD)


@pytest.mark.parametrize(
    ("links", "written"),
    [([A, A, "[[0003-a]]"], "[ADR-0009]"), ([A, "[[0003-a]]", "[[0003-a]]"], '["[[0009-b|')],
)
def test_fix_writes_a_wikilink_only_where_most_notes_do(folder, links, written):
    write(folder, new={"front": FIELD})
    folder.write(OLD, "---\nstatus: accepted\n---\n# Queue\n")
    for number, link in enumerate([*links, links[1]], 11):
        folder.write(f"adr/00{number}-x.md", record("More", body=f"See {link}."))
    kmgen(folder, "check", "--fix")
    assert f"superseded_by: {written}" in folder.read(OLD)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Status: Proposed <!-- ask Ops --> (again)", "Status: Accepted <!-- ask Ops --> (again)"),
        (
            "Status: Proposed (`v2` <!-- soon --> only)",
            "Status: Accepted (`v2` <!-- soon --> only)",
        ),
    ],
)
def test_a_new_status_keeps_a_comment_on_its_line(folder, before, after):
    folder.write(OLD, f"# Queue\n\n{before}\n")
    kmgen(folder, "mark", "ADR-3", "accepted")
    assert f"\n{after}\n" in folder.read(OLD)


def test_a_rejected_record_supersedes_nothing(folder):
    write(folder, new={"status": "Rejected"})
    assert "rejected" in kmgen(folder, "supersede", "ADR-3", "ADR-9", code=2).err


@pytest.mark.parametrize(
    ("body", "remark", "banner"),
    [
        ("This replaces the provisioning parts of ADR-3.", "amended by {}", "Amended."),
        ("", "{} claims to supersede it", "Unconfirmed claim."),
    ],
)
def test_every_output_keeps_the_record_in_force_and_names_the_other(repo, body, remark, banner):
    old, new = "knowledge/decisions/0003-a.md", "knowledge/decisions/0009-b.md"
    repo.kmgen("init")
    repo.write("src/a.py", "")
    repo.write(old, record("Queue", front="governs: [src/**]\n"))
    repo.write(new, record("Stream", front=FIELD, body=body))
    repo.kmgen("memory", "init")
    repo.kmgen("sync")
    listed = repo.notes()
    assert listed[old]["status"] == "accepted"
    assert (listed[old]["amended_by"], listed[new]["amends"]) == (
        ([new], [old]) if body else ([], [])
    )
    assert (listed[old]["collection"], listed[old]["summary"]) == (
        "knowledge",
        "We send each job through it.",
    )
    assert (listed[old]["superseded_by"], listed[old]["claimed_by"]) == ([], [] if body else [new])
    assert ("superseded-by" in repo.read(old)) == (not body)
    assert remark.format("ADR-0009") in repo.kmgen("list").out
    assert remark.format("ADR-0009") in repo.read("knowledge/MEMORY.md")
    assert "Superseded by" not in repo.kmgen("show", "ADR-3").out
    assert f"accepted, {remark.format(new)}" in repo.kmgen("recall", "queue").out
    assert remark.format(new) in repo.kmgen("brief", "src/a.py").out
    assert remark.format(new) in repo.kmgen("prompt", "queue").out
    repo.kmgen("build", "--out", "site")
    (page,) = (path.read_text() for path in repo.root.glob("site/**/0003-a*/index.html"))
    assert banner in page
    assert "Superseded." not in page
