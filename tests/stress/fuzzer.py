"""A seeded fuzzer for the readers of notes, config and commit messages, and the merge driver.

`python -m tests.stress.fuzzer SEED ROUNDS` runs it under a cap on memory, and on time an input.
"""

import contextlib
import random
import re
import resource
import signal
import sys
import tempfile
from pathlib import Path

from kmgen.authoring.editing import with_text
from kmgen.core.config_file import parse_config
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.core.text import NotTextError, decode
from kmgen.generate import backlinks
from kmgen.generate.blocks import block_edit
from kmgen.hooks.merge_driver import merge_blocks
from kmgen.importers.commits import message
from kmgen.importers.commits.signals import signal_of
from kmgen.notes.document import Document
from kmgen.notes.front_matter_edit import set_fields
from kmgen.notes.reader import read_note
from kmgen.sensitive.scanner import find_sensitive
from kmgen.site.rendering.html import to_html
from kmgen.workspace.pins import Lock

MEMORY_BYTES = 1 << 30
CPU_SECONDS_AN_INPUT = 10
LONG_INPUT = 200_000
PATH = "knowledge/decisions/ADR-007-queue.md"
MINE = "A line that a person wrote."
ENTRY = "- [Cap the retries](../lessons/cap.md) · lesson"
BLOCK = f"<!-- kmgen:backlinks -->\n{backlinks.LAYOUT.render([ENTRY])}<!-- /kmgen:backlinks -->\n"
SEEDS = [
    "---\ntitle: Use a queue\nstatus: accepted\ndate: 2026-03-01\ntags: [a, b]\n"
    "supersedes: [ADR-3]\nforbid: [{pattern: x, message: y}]\ngit:\n  branch: main\n---\n\n"
    f"# Queue\n\nSee [a](a.md#b), [[c|d]], ADR-2 and [e].\n\n[e]: <e f.md>\n\n{BLOCK}",
    '+++\ntitle = "Queue"\ntags = ["a"]\n[extra]\nb = 1\n+++\n\n## Decision\n\nWe queue.\n',
    "# 7. Queue\n\nDate: 04/05/2024\n\n## Status\n\n~~Accepted~~ Superseded by [8](0008-x.md)\n",
    "# Queue\n\n| Status | Date |\n|---|---|\n| 承認 | 2024年3月1日 |\n\n* Deciders: A, B\n"
    f'\n<a href="x.md" id="y">z</a>\n\n```\n{BLOCK}```\n\n{BLOCK}',
    "---\namends: [ADR-3]\ngoverns: [src/]\nenforce:\n  - {no_import: a.b, in: [src/c/**]}\n"
    "  - no_code: {pattern: $A}\n    example: d\n---\nimport E from './e'\n\n# Queue {#f}\n\n"
    '!!! note "G"\n    $h$ ==i== %%j%% [k](k.md) ^block\n\n=== "L"\n    m\n\n:::tip[N]\n$$\no\n$$\n'
    ":::\n\n> [!note]- P\n> ![[q|r]] #tag\n\n<Tabs a={{b: 1}}>\n{/* s */}\n</Tabs>\n\n"
    "```{note}\nt\n```\n\nAmends section 2 of ADR-4, and the rest stays in force.\n",
]
FRAGMENTS = [
    *"[]()<>{}|*_`#:-\"'\\&!~%@=./ \t\n\r\0aA1é日\ufeff\u2028\U0001f600",
    *("---\n", "+++\n", "```\n", "[[", "]]", "](", "![", "<!--", "-->", "> ", "- ", "## a\n", "a "),
    *("&a ", "*a", "!!set ", "? ", "ADR-1 ", "Status: ", "Date: 1/", "superseded by ", "[^a]: "),
    *("<a href=", "[a](b) ", "| a ", "password=", "http://", "a@b.", "Status: accepted\n", "\n\n"),
    *("<<<<<<< a\n", "=======\n", "<!-- kmgen:index -->\n", "<!-- /kmgen:backlinks -->\n"),
    *("$", "$$", "==", "%%", "^a", "{/*", "*/}", "<A b={"),
    *("\n:::a\n", "\n!!! a\n    ", '\n=== "a"\n'),
    *("<!-- kmgen: allow secret -->", f"{ENTRY}\n", "  more\n", BLOCK),
]


OTHER_FORMATS = {
    "0007-queue.rst": ".. _a:\n\nQueue\n=====\n\n:Status: Accepted\n\n.. note:: See :doc:`b`, "
    ":ref:`c <d>`, e_ [1]_ |f|.\n\n.. _e: g.md\n.. [1] h\n.. |f| replace:: i\n\n"
    "=  =\nj  k\n=  =\n\n.. toctree::\n   :glob:\n\n   l\n\n.. figure:: m.png\n\n   n\n\no\n  p\n",
    "modules/a/pages/0007-queue.adoc": "= Queue\nA <b>\nv1, 2024-01-02\n:c: d\n\n[[e]]\n== F\n\n"
    "* {c} xref:g:h.adoc#i[j] <<e>> footnote:[k]\n\nifdef::c[]\nl:: m\nendif::[]\n\n"
    "|===\n2+|n\n|===\n\n----\no\n----\n\nimage::p.png[]\n",
}
OTHER_FRAGMENTS = [
    *FRAGMENTS,
    *(".. ", "::\n\n  ", ":doc:`", "`_", "\n====\n", "\n   ", "|f|", "\n:c: {c}{c}", "<<", "xref:"),
    *("\n////\n", "\n|===\n", "\ninclude::a[]\n", "\nendif::[]\n", "\n.. include:: a\n"),
]
CONFIG = (
    'format = 2\ndir = ["a", "b/*/c"]\nname = "d/e"\nbacklinks = "all"\n'
    '[statuses]\nF = "accepted"\n'
    '[fields]\ng = "tags"\n[links]\nignore = ["/h/**"]\n[scan.patterns]\ni = "j+"\n'
    '[sources.k]\nurl = "https://example.com/l"\nrev = "main"\ndir = "m"\npublish = true\n'
)
CONFIG_FRAGMENTS = [*"[]{}=\"'.,#\\*/ \n1é", "true", "[]", "..", "[[a]]\n", "\ndir = ", "\nk=1"]
LOCK = f"# Pins\n\nk {'a' * 40} main https://example.com/l\n"
MESSAGE = (
    'fix(queue): Revert "drain" (#12)\n\nIt hung because a lock was held.\n\n    a = 1\n\n'
    f"* wip\n* Fix it instead\n\nThis reverts commit {'a' * 40}.\n\nFixes #3\nAcked-by: A <a@b.c>\n"
)


def mutate(dice, text, fragments=FRAGMENTS):
    for _ in range(dice.randint(1, 5)):
        at = dice.randint(0, len(text))
        piece = dice.choice(
            [dice.choice(fragments) * dice.choice([1, 1, 2, 30]), "", text[at:][:40]]
        )
        text = text[:at] + piece + text[at + dice.choice([0, 0, 1, 9]) :]
    return text


def saved(dice, text):
    data = text.encode(dice.choice(["utf-8"] * 5 + ["utf-8-sig", "utf-16", "cp1252"]), "replace")
    at = dice.randint(0, len(data))
    return data[:at] + dice.randbytes(1) + data[at:] if dice.random() < 0.1 else data


def read(data, path=PATH):
    note = read_note(path, data, "knowledge")
    with contextlib.suppress(NotTextError):
        text = decode(data).content
        find_sensitive(text, ())
        lines = text.count("\n") + 1
        assert all(0 < each.line <= lines for each in (*note.links, *note.findings))
        assert all(-1 <= link.start <= link.end <= len(text) for link in note.links)
        if path == PATH:
            to_html(Document(text), {}, "./")


def read_other_format(seed, index):
    """reStructuredText in one round of ten, and AsciiDoc, which starts pandoc, in one of fifty."""
    if index % 10 == 0 or index % 50 == 1:
        dice, (name, text) = random.Random(f"{seed} {index}"), [*OTHER_FORMATS.items()][index % 10]
        read(saved(dice, mutate(dice, text, OTHER_FRAGMENTS)), f"knowledge/{name}")


def read_settings_and_message(seed, index):
    dice = random.Random(f"{seed} {index}")
    with contextlib.suppress(KmgenError):
        parse_config(saved(dice, mutate(dice, CONFIG, CONFIG_FRAGMENTS)))
    pins = Lock(saved(dice, mutate(dice, LOCK))).commits_of("k")
    assert all(re.fullmatch("[0-9a-f]{40,64}", each) for each in pins)
    text = mutate(dice, MESSAGE) + dice.choice(FRAGMENTS) * (0 if index % 100 else 20_000)
    parsed = message.parse(message.masked(text, ()))
    signal_of(parsed)
    assert all(each in message.masked(text, ()) for each in parsed.reverted)
    assert all(message.as_markdown(each) for each in parsed.paragraphs)


def edit(data):
    with contextlib.suppress(NotTextError):
        assert with_text(data, decode(data).content) == data, "an untouched save changes nothing"
    with contextlib.suppress(UnsafeEditError):
        stamped = set_fields(data, {"zzz": "stamp"})
        assert set_fields(stamped, {"zzz": "stamp"}) == stamped
        rest = iter(stamped)
        assert all(byte in rest for byte in data), "a stamp only adds"
    with contextlib.suppress(UnsafeEditError):
        change = block_edit(PATH, backlinks.LAYOUT, backlinks.LAYOUT.render([ENTRY])).change
        rebuilt = change(data)
        assert change(rebuilt) == rebuilt
        assert _own_lines(rebuilt) == _own_lines(data)


def merge(versions, folder):
    files = [folder / name for name in ("base", "ours", "theirs")]
    for file, data in zip(files, versions, strict=True):
        file.write_bytes(data)
    with contextlib.suppress(NotTextError, UnsafeEditError):  # Then git merges them as they are.
        merge_blocks(*map(str, files), PATH, str(folder))
    assert [_own_lines(file.read_bytes()) for file in files] == list(map(_own_lines, versions))


def _own_lines(data):
    try:
        return decode(data).content.split("\n").count(MINE)
    except NotTextError:
        return data


def inputs(seed, rounds):
    """Three versions of a file. One in a hundred is long and repetitive, to find slow patterns."""
    dice = random.Random(seed)
    for index in range(rounds):
        base = dice.choice(SEEDS)
        if index % 100 == 0:
            piece, at = (
                "".join(dice.sample(FRAGMENTS, dice.randint(1, 2))),
                dice.randint(0, len(base)),
            )
            base = base[:at] + piece * (LONG_INPUT // len(piece)) + base[at:]
        texts = [mutate(dice, base) for _ in range(3)]
        at = dice.choice([found.end() for found in re.finditer("\n|$", texts[1])])
        texts[1] = f"{texts[1][:at]}\n{MINE}\n\n{texts[1][at:]}"
        yield [saved(dice, text) for text in texts]


def main(seed, rounds):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        for index, versions in enumerate(inputs(seed, rounds)):
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_AN_INPUT)
            try:
                read(versions[1])
                read_other_format(seed, index)
                read_settings_and_message(seed, index)
                edit(versions[1])
                merge(versions, Path(folder))
            except BaseException as error:
                error.add_note(f"Seed {seed}, round {index}: {versions[1][:900]!r}")
                raise
    print(f"{rounds} inputs")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
