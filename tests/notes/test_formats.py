"""reStructuredText and AsciiDoc: read like Markdown, and never written."""

import codecs
import sys

import pytest

from kmgen.core.edit import Edit, plan
from kmgen.core.errors import UnsafeEditError
from kmgen.github.extras import needed_extras
from kmgen.notes.documents import read_document
from kmgen.notes.markdown import plain_text
from kmgen.notes.reader import read_note
from tests.tokens import github_token

MD, RST, ADOC = (f"docs/adr/{name}" for name in ("0001-cron.md", "0002-log.rst", "0003-queue.adoc"))
FILES = {
    MD: "# Use cron\n\nStatus: accepted\n\nSee [the log](0002-log.rst#decision) and ADR-3.\n",
    RST: """\
.. _log-adr:

2. Größe of the log
###################

:Status: Superseded by :doc:`the queue <0003-queue>`
:Date: 2024-03-01
:governs: src/log/**

.. hush: a private remark

.. include:: ../../outside.txt

.. raw:: html
   :file: ../../outside.txt

Decision
********

We will keep a zebra log, as :ref:`elsewhere` and :py:class:`~a.B` say.
It follows `cron <0001-cron.md>`_,
and :doc:`gone`. It costs $5 or $6, and *is* <b>not</b> `run <javascript:alert(1)>`_.

.. code-block:: python
   :linenos:

   log = "[x](nowhere.md)"

.. todo:: hush
""",
    ADOC: """\
[#queue-adr]
= ADR003: Use a queue
Platform team <platform@example.com>
v0.1, 2024-05-06
:status: accepted
:tool: walrus

Supersedes: link:0002-log.rst[the log]

////
hush

hush
////
// hush
ifdef::internal[]
hush
endif::[]

include::../../outside.txt[]

== Decision

We will use a {tool} queue, unlike xref:0001-cron.md[cron].
See <<costs>>, <<in-the-book>> and xref:gone.adoc[].

* [option 1]

[NOTE]
====
Soon
====

[comment]
--
hush

hush
--

[[costs]]
Costs
-----

|===
|Items|Price
|===
""",
    "outside.txt": "smuggled\n",
}


@pytest.fixture
def project(repo):
    repo.write("kmgen.toml", 'format = 2\ndir = "docs/adr"\n')
    for path, text in FILES.items():
        repo.write(path, text)
    repo.commit()
    return repo


@pytest.fixture
def no_extra(monkeypatch):
    for name in ("rst", "asciidoc"):
        monkeypatch.setitem(sys.modules, f"kmgen.notes.formats.{name}", None)


def line_with(path, words):
    return FILES[path][: FILES[path].index(words)].count("\n") + 1


def test_they_are_listed_linked_checked_and_searched(project):
    keys = ("number", "title", "status", "date")
    notes = project.notes()
    assert [notes[RST][key] for key in keys] == [2, "Größe of the log", "superseded", "2024-03-01"]
    assert [notes[ADOC][key] for key in keys] == [3, "Use a queue", "accepted", "2024-05-06"]
    assert notes[ADOC]["summary"] == "We will use a walrus queue, unlike cron."
    graph = project.graph()
    assert graph.view(graph.notes[RST]).superseded_by == (ADOC,)
    assert graph.notes[RST].governs == ("src/log/**",)
    pairs = {(edge.source, edge.target) for edge in graph.edges}
    assert pairs == {(a, b) for a in (MD, RST, ADOC) for b in (MD, RST, ADOC) if a != b}
    found = [f for f in project.findings() if f["rule"] not in ("stale-generated", "dead-path")]
    assert [(f["rule"], f["path"], f["line"]) for f in found] == [
        ("broken-link", RST, line_with(RST, ":doc:`gone`")),
        ("broken-link", ADOC, line_with(ADOC, "gone.adoc")),
    ]
    assert [r["path"] for r in project.kmgen("recall", "walrus", "--json").json["results"]] == [
        ADOC
    ]
    assert not project.kmgen("recall", "hush", "--json", code=None).json["results"]
    assert needed_extras(graph) == ["formats"]


def test_the_site_has_their_text_but_no_comment_or_included_file(project):
    project.kmgen("build")
    site = {path: data for path, data in project.files().items() if path.startswith("site/")}
    assert not [path for path, data in site.items() if b"hush" in data or b"smuggled" in data]
    log, queue = (site[f"site/{name}/index.html"].decode() for name in ("0002-log", "0003-queue"))
    assert "It costs $5 or $6, and <em>is</em> &lt;b&gt;not" in log and "javascript:al" not in log
    assert 'href="../0001-cron/"' in log and 'href="#costs"' in queue
    assert all(words in queue for words in ("[option 1]", "Items", "Not included here"))


def test_nothing_writes_into_them(project):
    project.kmgen("sync")
    assert "(0002-log.rst)" in project.read("docs/adr/README.md")
    project.kmgen("check", "--fix", code=1)
    for command in (("mark", RST, "accepted"), ("supersede", MD, ADOC), ("link", ADOC, MD)):
        assert "by hand" in project.kmgen(*command, code=2).err
    listed = project.kmgen("mv", MD, "0001-timer.md", code=None).text
    assert f"{RST}:{line_with(RST, '0001-cron.md')}" in listed and ADOC in listed
    listed = project.kmgen("renumber", RST, "9", code=None).text
    assert "0009-log.rst:3: change any number in its title" in listed
    assert "[the log](0009-log.rst#decision)" in project.read("docs/adr/0001-timer.md")
    created = project.kmgen("new", "adr", "Next")
    assert created.out == "docs/adr/0010-next.md\n"
    assert (project.read("docs/adr/0009-log.rst"), project.read(ADOC)) == (FILES[RST], FILES[ADOC])
    with pytest.raises(UnsafeEditError, match="does not write AsciiDoc"):
        plan([Edit(ADOC, lambda _: b"new")], {ADOC: b"old"})


def test_format_1_blocks_do_not_know_them(project):
    project.write("kmgen.toml", 'dir = "docs/adr"\n')
    project.kmgen("sync")
    assert project.read(MD) == FILES[MD]
    index = project.read("docs/adr/README.md")
    assert "0001-cron.md" in index and "0002" not in index and "0003" not in index


def test_without_the_extra_they_are_named_scanned_and_keep_their_numbers(project, no_extra):
    project.write("docs/adr/0004-key.rst", f"Key\n===\n\n{github_token()}\n")
    project.write("docs/adr/README.md", index := "# Records\n")
    found = project.findings()
    assert [(f["rule"], f["path"]) for f in found] == [
        ("unchecked", RST),
        ("secret", "docs/adr/0004-key.rst"),
    ]
    assert "0002-log.rst, 0003-queue.adoc and 0004-key.rst" in found[0]["message"]
    assert "`formats` extra" in found[0]["message"]
    assert project.kmgen("new", "adr", "Next").out == "docs/adr/0005-next.md\n"
    # A clone with the extra would list them, so this one leaves the index alone.
    assert "was left as it is" in project.kmgen("sync").err
    assert project.read("docs/adr/README.md") == index


def test_labels_and_antora_ids_lead_to_their_pages(repo):
    pages = "modules/dev/pages"
    repo.write(f"{pages}/adr/0001-a.rst", ".. _The first:\n\nA\n=\n\nEvent bus\n---------\n")
    repo.write(f"{pages}/adr/0002-b.rst", "B\n=\n\n:ref:`x <the first>` :ref:`Event bus`\n")
    repo.write(f"{pages}/adr/0003-c.rst", ".. include:: ../../../../0003-c.rst\n")
    repo.write("modules/user/pages/guide.adoc", "= Guide\n:page-aliases: dev:old.adoc\n")
    repo.write("modules/dev/assets/images/a.png", b"")
    repo.write(
        f"{pages}/adr/0004-d.adoc",
        "= D\n:adr_date: 2024-01-02\n\nxref:adr/0001-a.rst[] xref:user:guide.adoc[] "
        "xref:other:x.adoc[] xref:1.0@app:dev:x.adoc[]\n"
        "xref:adr/gone.adoc[] xref:old.adoc[] image:a.png[]\n",
    )
    graph = repo.graph(f"{pages}/adr")
    targets = {
        note.number: [found.path for x in note.links if (found := graph.resolve(note, x))]
        for note in graph.notes.values()
    }
    first = f"{pages}/adr/0001-a.rst"
    guide, image = "modules/user/pages/guide.adoc", "modules/dev/assets/images/a.png"
    assert targets == {1: [], 2: [first], 4: [first, guide, guide, image]}
    assert graph.notes[f"{pages}/adr/0004-d.adoc"].date == "2024-01-02"
    [found] = repo.findings("--dir", f"{pages}/adr")
    assert (found["rule"], found["line"]) == ("broken-link", 5)
    assert (
        "kmgen writes only Markdown" in repo.kmgen("new", "adr", "E", "--dir", f"{pages}/adr").err
    )


@pytest.mark.parametrize("path", [RST, ADOC])
def test_the_way_a_file_is_saved_changes_nothing(path):
    text = FILES[path]
    saved = (codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(), text.encode("utf-16"))
    assert {read_note(path, data) for data in saved} == {read_note(path, text.encode())}


def test_a_file_that_cannot_be_converted_is_a_warning():
    for text in ("x" * 20_000, "".join(f"{' ' * depth}a\n\n" for depth in range(400))):
        [found] = read_note(RST, text.encode()).findings
        assert (found.rule, found.severity) == ("unreadable-file", "warning")


def test_one_file_defines_nothing_for_the_next():
    read_document(RST, ".. role:: mine(strong)\n\n.. default-role:: literal\n")
    assert read_document(RST, ":mine:`a` `b`\n").text == "`a` *b*\n"


def test_markdown_syntax_stays_text():
    document = read_document(RST, "Use {#id}\n=========\n\n%%a%% [[b]] $c$ ^d\n")
    assert document.headings[0].text == "Use {#id}"
    assert plain_text(document.prose).endswith("%%a%% [[b]] $c$ ^d")


def test_the_action_installs_only_what_the_notes_need(repo):
    repo.write("knowledge/decisions/ADR-001-a.md", "# A\n")
    assert needed_extras(repo.graph()) == []
    rule = "---\ngoverns: [src/**]\nenforce: [{no_import: shop.infra}]\n---\n\n# B\n"
    repo.write("knowledge/decisions/ADR-002-b.md", rule)
    assert repo.run(sys.executable, "-m", "kmgen.github.extras").out.startswith("ast-grep-py")


@pytest.mark.parametrize(("opening", "closing"), [("```toml", "```"), ("----", "----")])
def test_a_listing_ends_the_paragraph_above_it(opening, closing):
    listing = "[a]\n\n[a.b]\n# a remark\nxref:gone.adoc[]"
    text = f"= Queue\n\nThe root file:\n{opening}\n{listing}\n{closing}\n"
    note = read_note(ADOC, text.encode())
    assert (note.findings, note.links) == ((), ())
    assert listing in read_document(ADOC, text).text


def test_a_link_far_down_a_table_has_its_own_line():
    rows = "".join(f"|xref:{name}.adoc[Record]\n|Accepted\n\n" for name in ["near"] * 9 + ["far"])
    text = f'= Log\n\n[cols="1,1"]\n|===\n|ID |Status\n\n{rows}|===\n'
    link = read_note(ADOC, text.encode()).links[-1]
    assert text.split("\n")[link.line - 1] == "|xref:far.adoc[Record]"


@pytest.mark.parametrize("end", ["", "\n", "\ninclude::more.adoc[]\n"])
@pytest.mark.parametrize("delimiter", ["====", "****", "____", "--"])
def test_a_compound_block_closes(delimiter, end):
    text = f"= Queue\n\n{delimiter}\nKeep it short.\n{end}{delimiter}\n\nAfter.\n"
    markdown = read_document(ADOC, text).text
    assert "Keep it short." in markdown and "\\" not in markdown


def test_an_include_in_a_table_is_named():
    text = "= Queue\n\n|===\na|include::more.adoc[]\n|===\n"
    assert "not included here: more.adoc" in read_document(ADOC, text).text


@pytest.mark.parametrize(
    ("source", "is_shown"),
    [
        (".. note::\n   :collapsible:\n\n   zebra", True),
        (".. list-table::\n\n   * - a\n     - b\n   * - zebra", True),
        (".. only:: html or latex\n\n   zebra", True),
        (".. only:: not latex\n\n   zebra", True),
        (".. rst-class:: wide\n\n   zebra", True),
        (".. code:: python\n   zebra = 1", True),
        (".. only:: html and internal\n\n   zebra", False),
        (".. note::\n   :collapsible:\n\n   ..\n      zebra", False),
        (".. note::\n   :collapsible:\n\n   .. todo:: zebra", False),
    ],
)
def test_which_directives_keep_their_text(source, is_shown):
    assert ("zebra" in read_document(RST, f"{source}\n").text) == is_shown
