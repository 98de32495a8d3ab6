import difflib

import frontmatter
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import decode
from kmgen.notes.front_matter import read_front_matter
from kmgen.notes.front_matter_edit import add_to_list, remove_from_list, set_fields
from kmgen.notes.reader import read_note

NOTE = "---\ntitle: Größe café\nstatus: Accepted\ntags: [a, b]\n---\n\n# Größe\n\nSee [é](x.md).\n"
SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}


def fields(data):
    return read_front_matter(decode(data).content).root.plain()


def problems(text):
    return [(f.rule, f.line, f.message) for f in read_note("k/a.md", text.encode()).findings]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_any_way_of_saving_reads_the_same_and_survives_an_edit(save):
    assert read_note("k/a.md", save(NOTE)) == read_note("k/a.md", NOTE.encode())
    edited = NOTE.replace("b]\n", "b]\nauthor: Zoë\n")
    assert set_fields(save(NOTE), {"author": "Zoë"}) == save(edited)


def test_a_name_that_the_encoding_lacks_is_escaped():
    assert fields(set_fields(NOTE.encode("cp1252"), {"author": "山田"}))["author"] == "山田"


def test_a_stray_byte_and_mixed_line_endings_are_kept():
    data = "---\r\ntitle: é\n---\r\nA ".encode() + b"\xe9\n"
    assert set_fields(data, {"a": "b"}) == data.replace(b"\n---\r\nA", b"\na: b\r\n---\r\nA")


def test_values_stay_as_typed():
    assert fields(b"---\na: 013\nb: no\nc: 1.10\nd: 0123456\ne: 12:30\n---\n") == {
        "a": "013", "b": "no", "c": "1.10", "d": "0123456", "e": "12:30",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("source", "line", "says"),
    [
        ("a: b\ntitle: Cache: the sequel\n---\n", 3, 'title: "Cache: the sequel"'),
        ("status: a\nstatus: b\n---\n", 3, "`status` appears twice"),
        ("status: a\nStatus: b\n---\n", 3, "appears twice"),
        ("title: X\n\n# X\n", 1, "never closed"),
        ("tags: [a, b\ntitle: X\n---\n", 2, "Close the list"),
        ("git:\n\tbranch: x\n---\n", 3, "spaces, not tabs"),
        ("title:X\n---\n", 2, "a space after each colon"),
        ("title: *bold*\n---\n", 2, "quotes"),
        (f"a: {'[' * 5000}{']' * 5000}\n---\n", 2, "20 levels"),
        (f"a: {'x' * 70_000}\n---\n", 2, "64 KB"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))
            + "---\n",
            6,
            "aliases",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_invalid_front_matter_is_explained_and_never_edited(source, line, says):
    [(rule, found_line, message)] = problems(f"---\n{source}")
    assert (rule, found_line) == ("invalid-frontmatter", line)
    assert says in message
    with pytest.raises(UnsafeEditError):
        set_fields(f"---\n{source}".encode(), {"author": "A"})


def test_invalid_front_matter_still_gives_its_title_and_keeps_a_draft_private():
    note = read_note("k/a.md", b"---\ntitle: Cache: the sequel\ndraft: true\n---\n")
    assert (note.title, note.draft) == ("Cache: the sequel", True)


def test_a_rule_at_the_top_is_not_front_matter():
    assert problems("---\n\n# Title\n\nNote: prose\n\n---\n") == []
    assert problems("---\nJust prose.\n") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "---\nk: [b]\n---\n"),
        ("# X\n", "---\nk: [b]\n---\n\n# X\n"),
        ("\n\n---\n# keep\nt: Z\n---\n", "\n\n---\n# keep\nt: Z\nk: [b]\n---\n"),
        ("---\n  t: Z\n...\n", "---\n  t: Z\n  k: [b]\n...\n"),
        ("---\nK: [ 'a' ] # c\n---\n", "---\nK: [ 'a', b ] # c\n---\n"),
        ("---\nk:\n  - a # c\nz: 1\n---\n", "---\nk:\n  - a # c\n  - b\nz: 1\n---\n"),
        ("---\nk:\n- a\n---\n", "---\nk:\n- a\n- b\n---\n"),
        ("---\nk: a\n---\n", "---\nk: [a, b]\n---\n"),
        ("---\nk:\nz: 1\n---\n", "---\nk: [b]\nz: 1\n---\n"),
        ("---\nk: [] # none\n---\n", "---\nk: [b] # none\n---\n"),
        (
            '+++\n# keep\nt = "Z"\n\n[extra]\na = 1\n+++\n',
            '+++\n# keep\nt = "Z"\nk = ["b"]\n\n[extra]\na = 1\n+++\n',
        ),
    ],
)
def test_adding_to_a_list(before, after):
    assert add_to_list(before.encode(), "k", ["b"]).decode() == after
    assert add_to_list(after.encode(), "k", ["b"]).decode() == after


def test_front_matter_that_cannot_be_spliced_is_refused():
    with pytest.raises(UnsafeEditError):
        set_fields(b"---\n{title: X}\n---\n", {"author": "A"})


@given(st.text(), st.sampled_from(list(SAVED_AS.values())))
def test_any_text_is_written_as_text_and_only_adds_a_line(value, save):
    edited = set_fields(save(NOTE), {"note": value})
    text = decode(edited).content
    assert fields(edited)["note"] == value == str(frontmatter.loads(text)["note"])
    changes = [
        line for line in difflib.ndiff(NOTE.split("\n"), text.split("\n")) if line[0] in "+-"
    ]
    assert len(changes) == 1
    assert set_fields(edited, {"note": value}) == edited


def test_a_tag_loses_a_leading_hash_only():
    note = read_note("a.md", b'---\ntags: ["#db", C#, F#]\n---\n# A\n')
    assert note.tags == ("db", "C#", "F#")


def test_toml_front_matter_keeps_its_mixed_line_endings():
    before, after = b'+++\ntitle = "A"\r\n', b"[extra]\r\nb = 1\n+++\n"
    stamped = set_fields(before + after, {"author": "B"})
    assert stamped.startswith(before + b'author = "B"\n') and stamped.endswith(after)


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("k: 'a' # c\n", "b", 'k: "b" # c\n'),
        ("k: |\n  a\nz: 1\n", "b", "k: b\nz: 1\n"),
        ("z: 1\n", True, "z: 1\nk: true\n"),
        ("z: 1\n", {"a": "b"}, "z: 1\nk:\n  a: b\n"),
        ("z: 1\n", [{"a": "b"}], "z: 1\nk:\n  - { a: b }\n"),
    ],
)
def test_setting_a_field(before, value, after):
    edited = set_fields(f"---\n{before}---\n".encode(), {"k": value})
    assert edited.decode() == f"---\n{after}---\n"


def test_without_overwrite_only_empty_fields_are_set():
    edited = set_fields(b"---\na: x\nb:\n---\n", {"a": "z", "b": "z"}, overwrite=False)
    assert edited == b"---\na: x\nb: z\n---\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("k:\n  - a # c\n  - b\n", "k:\n  - a # c\n"),
        ("k: [b, a]\n", "k: [a]\n"),
        ("k:\n  - b\n", "k: []\n"),
        ("z: 1\n", "z: 1\n"),
    ],
)
def test_removing_from_a_list(before, after):
    edited = remove_from_list(f"---\n{before}---\n".encode(), "k", lambda item: item == "b")
    assert edited.decode() == f"---\n{after}---\n"


@pytest.mark.parametrize(
    ("data", "cause"), [(b"---\nk:\n  - a # c\n  - b\n---\n", "comments"), (b"\0", "NUL")]
)
def test_an_unsafe_edit_names_its_cause(data, cause):
    with pytest.raises(UnsafeEditError, match=cause):
        set_fields(data, {"k": "c"})
