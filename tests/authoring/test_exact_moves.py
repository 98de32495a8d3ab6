"""`mv` and `renumber` change link targets and nothing else, in every form and git set-up."""

import os
import random
import stat

import pytest

from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, decode
from kmgen.notes.links import rewriter
from kmgen.notes.reader import read_note

A, B = "knowledge/lessons/a.md", "knowledge/lessons/b.md"
DIR = "knowledge/decisions"
QUEUES = "# ADR-007: Queues\n\nStatus: Accepted\n\n## Why ADR-7 holds\n\n[up](#adr-007-queues)\n"
FORMS = [
    "<video controls src=\"{}.md\" poster='{}.md'></video>",
    "<img alt='a > b src=b.md' src={}.md>",
    '<picture><source srcset="{}.md 1x, {}.md 2x,{}.md"></picture>',
    '<object data="{}.md"></object> <A\nHREF = "{}.md#top">b</A>',
    "[[{}]]\n\n[{}]: {}.md 'B'",
    "[[{}|the alias]] ![[{}#B]]",
    "[unused]: {}.md",
    "[x][in a list]\n\n- [in a list]:\n  <{}.md>",
    "[{}.md]({}.md) [`{}.md`](<{}.md> 'b.md') [b]({}.md)",
    "[x](../lessons/{}.md?plain=1) [x](/knowledge/lessons/{}.md) [x]({}.html) [x]({})",
    "[{}.md] and [{}.md][] and [it][{}.md]\n\n[{}.md]: {}.md",
    "Not a definition:\n[prose]: b.md",
    "`[x](b.md)` <!-- [x](b.md) --> <img data-src='b.md'> b.md\n\n    [x]: b.md",
]


def note_with(forms, name):
    return "# Aé\n\n" + "\n\n".join(forms).replace("{}", name) + "\n"


@pytest.mark.parametrize("form", FORMS)
def test_mv_repairs_every_form_of_link(folder, form):
    folder.write(A, note_with([form], "b"))
    folder.write(B, "# B\n")
    assert "not updated" not in folder.kmgen("mv", B, "better.md").out
    assert folder.read(A) == note_with([form], "better")


@pytest.mark.parametrize("form", FORMS[:5])
def test_check_finds_the_same_forms(folder, form):
    folder.write(A, note_with([form], "gone"))
    assert any("gone.md" in each["message"] for each in folder.findings(rule="broken-link"))


@pytest.mark.parametrize("seed", range(12))
def test_mv_there_and_back_restores_every_byte(folder, seed):
    rng = random.Random(seed)
    text = "---\nrelated: [b]\n---\n" + note_with(rng.sample(FORMS, 6), "b")
    text = text.replace("../lessons/", "").replace("\n", rng.choice(["\n", "\r\n"]))
    folder.write(A, text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    folder.write(B, "# B\n\n[a](a.md#aé) <img src=img/x.png> [[a]] [me](b.md)\n\n[u]: a.md")
    folder.write("knowledge/lessons/img/x.png", b"\0")
    before = folder.files()
    place = rng.choice(["lessons", "lessons/deep/er", "concepts"])
    there = f"knowledge/{place}/{rng.choice(['c-one', 'two words', 'größe', 'c(1)', '50%-off'])}.md"
    folder.kmgen("mv", B, there)
    assert [each for each in folder.findings() if each["rule"].startswith("broken")] == []
    folder.kmgen("mv", there, B)
    assert folder.files() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[7 reasons](ADR-007-q.md#adr-007-queues)", "[7 reasons](ADR-012-q.md#adr-012-queues)"),
        ("[ADR-7](ADR-007-q.md#why-adr-7-holds)", "[ADR-12](ADR-012-q.md#why-adr-12-holds)"),
        ("[7](ADR-007-q.md) [7. Q](ADR-007-q.md)", "[12](ADR-012-q.md) [12. Q](ADR-012-q.md)"),
        ("[7 Queues](ADR-007-q.md)", "[12 Queues](ADR-012-q.md)"),
        ("[7-day](ADR-007-q.md)", "[7-day](ADR-012-q.md)"),
        ("[ISO 07](ADR-007-q.md)", "[ISO 07](ADR-012-q.md)"),
        ("[ADR-7]\n\n[ADR-7]: https://example.com", "[ADR-7]\n\n[ADR-7]: https://example.com"),
        ("[[ADR-007-q#ADR-007: Queues|7 ways]]", "[[ADR-012-q#ADR-012: Queues|7 ways]]"),
        ("[ADR-7]\n\n[ADR-7]: ADR-007-q.md", "[ADR-12]\n\n[ADR-12]: ADR-012-q.md"),
        ("[ADR-7][q]\n\n[q]: ADR-007-q.md", "[ADR-12][q]\n\n[q]: ADR-012-q.md"),
        ("## After ADR-7\n\n[x](#after-adr-7)", "## After ADR-12\n\n[x](#after-adr-12)"),
    ],
)
def test_renumber_keeps_prose_and_follows_anchors(folder, before, after):
    folder.write(f"{DIR}/ADR-007-q.md", QUEUES)
    other = folder.write(f"{DIR}/ADR-001-o.md", f"# Other\n\n{before}\n")
    folder.kmgen("renumber", "ADR-7", "12")
    assert folder.read(other) == f"# Other\n\n{after}\n"
    assert folder.read(f"{DIR}/ADR-012-q.md") == QUEUES.replace("007", "012").replace("7", "12")
    assert folder.findings(rule="broken-anchor") == []


def test_renumber_keeps_a_title_that_counts_things(folder):
    folder.write(f"{DIR}/0007-rules.md", "# 7 rules for queues\n\nStatus: Accepted\n")
    folder.kmgen("renumber", "7", "12")
    assert folder.read(f"{DIR}/0012-rules.md").startswith("# 7 rules")


@pytest.mark.parametrize(
    ("given", "new"), [("0003-store", "0003-store"), (f"{DIR}/old/", "old/0003-db")]
)
def test_mv_takes_a_records_own_folder_along(repo, given, new):
    body = "# 3. DB\n\nStatus: Accepted\n\n![x](img/a.png)\n"
    links = "# Other\n\n[a]({0}/) [b]({0}/README.md) [c]({0}/img) ![d]({0}/img/a.png)\n"
    repo.write(f"{DIR}/0003-db/README.md", body)
    repo.write(f"{DIR}/0003-db/img/a.png", b"\0")
    other = repo.write(f"{DIR}/0001-o.md", links.format("0003-db"))
    repo.write("README.md", f"[x]({DIR}/0003-db/)\n")
    repo.commit()
    assert "not updated" not in repo.kmgen("mv", "3", given).out
    assert repo.read(f"{DIR}/{new}/README.md") == body
    assert repo.read(other) == links.format(new)
    assert repo.read("README.md") == f"[x]({DIR}/{new}/)\n"
    assert not (repo.root / DIR / "0003-db").exists()
    assert repo.findings(rule="broken-link") == []


@pytest.fixture
def linked(repo):
    repo.write(A, "# A\n\n$Id$ is the version. See [it](b.md) and [[b]].\n")
    repo.write(B, "# B\n")
    return repo


def test_mv_is_exact_when_a_filter_shifts_the_text(linked):
    linked.write(".gitattributes", "*.md ident\n")
    linked.commit()
    linked.kmgen("check")
    (linked.root / A).unlink()
    linked.git("checkout", A)
    before = linked.read(A)
    assert "$Id: " in before
    linked.kmgen("mv", B, "better.md")
    assert linked.read(A) == before.replace("(b.", "(better.").replace("[b]", "[better]")


@pytest.mark.parametrize("name", ["c#.md", "a[1].md", "a{b}.md"])
def test_mv_refuses_a_name_that_a_wikilink_cannot_hold(linked, name):
    before = linked.files()
    assert "Choose another" in linked.kmgen("mv", B, name, code=2).err
    assert linked.files() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
@pytest.mark.parametrize("mode", [0o600, 0o755])
def test_mv_keeps_file_modes(linked, mode):
    for path in (A, B):
        (linked.root / path).chmod(mode)
    linked.kmgen("mv", B, "c.md")
    files = (linked.root / A).parent.iterdir()
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [mode, mode]


@pytest.mark.parametrize("has_commit", [False, True])
def test_mv_keeps_an_intent_to_add(linked, has_commit):
    if has_commit:
        linked.git("commit", "--allow-empty", "-m", "Start")
    linked.git("add", "-N", B)
    linked.kmgen("mv", B, "c.md")
    assert linked.git("diff", "--cached", "--name-only") == ""
    assert linked.git("ls-files") == "knowledge/lessons/c.md"


def test_mv_names_what_a_sparse_checkout_hides(linked):
    hidden = linked.write("knowledge/concepts/c.md", "# C\n\n[b](../lessons/b.md)\n")
    linked.commit()
    linked.git("sparse-checkout", "set", "knowledge/lessons")
    assert "outside the sparse checkout" in linked.kmgen("mv", hidden, "d.md", code=2).err
    assert f"not updated: {hidden}:3" in linked.kmgen("mv", B, "better.md").out
    assert not (linked.root / hidden).exists()


def test_mv_lists_a_mention_in_a_file_that_it_also_edited(linked):
    linked.write("README.md", f"[b]({B})\n\n    cat {B}\n\nlib.md\n")
    out = linked.kmgen("mv", B, "better.md").out
    assert [line for line in out.split("\n") if "not updated" in line] == [
        "not updated: README.md:3: it is outside the notes folder"
    ]


def test_a_name_in_front_matter_does_not_turn_into_a_number(linked):
    linked.write(A, "---\nrelated: [b]\n---\n# A\n")
    linked.kmgen("mv", B, "plan-2.md")
    assert [edge.target for edge in linked.graph().edges] == ["knowledge/lessons/plan-2.md"]


def test_a_link_is_not_spliced_into_other_text():
    [link] = read_note(A, b"# A\n\n[x](b.md)\n").links
    with pytest.raises(UnsafeEditError):
        rewriter.set_address("# A\n\nSome prose, then [x](b.md)\n", link, "c.md")


@pytest.mark.parametrize("spans", [[(-1, -1)], [(2, 9)], [(2, 1)], [(0, 2), (1, 3)]])
def test_splices_must_fit_the_text(spans):
    with pytest.raises(UnsafeEditError):
        decode(b"text").splice(Splice(*span, "x") for span in spans)
