import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kmgen.assistants.instructions import skills
from kmgen.assistants.settings.additions import JsonEntry, TomlTable
from kmgen.assistants.settings.json_edit import parse
from kmgen.assistants.settings.yaml_list import YamlPath
from kmgen.core.errors import UnsafeEditError

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"/\\*,}é\n', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner),
    max_leaves=6,
)
GAPS = st.sampled_from(["", " ", "\n  ", "\n\n\t", ' // a, "b" }\n', " /* c\n, */ "])


@given(VALUES, st.sampled_from([None, 2, "\t"]))
def test_plain_json_reads_as_in_the_standard_library(value, indent):
    assert parse(json.dumps(value, indent=indent, ensure_ascii=False)).value == value


@given(st.lists(GAPS, min_size=7, max_size=7), VALUES, st.sampled_from(["", ","]), st.booleans())
def test_an_entry_is_added_and_removed_in_any_layout(gaps, value, comma, in_list):
    inner = "[{}{value}{comma}{}]" if in_list else '{{{}"x":{value}{comma}{}}}'
    layout = '{}{{{}"servers"{}:' + inner + "{}}}{}"
    old = layout.format(*gaps, value=json.dumps(value), comma=comma)
    keys, identifier = (("servers",), "ours") if in_list else (("servers", "k"), "")
    entry = JsonEntry("f", keys, {"ours": [1]}, identifier)
    new = entry.add(old.encode())
    wanted = [value, entry.value] if in_list else {"x": value, "k": entry.value}
    assert parse(new.decode()).value == {"servers": wanted}
    assert entry.add(new) == new
    assert entry.remove(new).decode() == old


def test_a_url_is_not_mistaken_for_a_comment():
    entry, old = JsonEntry("f", ("k",), 1), b'{"url": "https://example.com"}'
    assert entry.remove(entry.add(old)) == old


def test_an_entry_with_a_comment_is_kept():
    text = b'{"k": {"a": 1 /* tuned */}}'
    assert JsonEntry("f", ("k",), {"a": 1}).remove(text) == text


@pytest.mark.parametrize(
    "old",
    [
        "# Nothing yet\n",
        "model: m",
        "---\nread: a.md # one\n",
        "read:\nmodel: m\n",
        "read: []\n",
        "read: [a.md, 'é.md',]\n",
        "read:\n- a.md # one\n\n# Next\nmodel: m\n",
        "read:\r\n    - a.md\r\n",
    ],
)
def test_a_path_joins_any_form_of_list(old):
    addition = YamlPath("f", "read", "AGENTS.md")
    new = addition.add(old.encode())
    assert yaml.safe_load(new)["read"][-1] == "./AGENTS.md"
    assert new.count(b"#") == old.count("#")
    assert b"AGENTS" not in addition.remove(new)


def test_a_path_that_a_person_listed_is_kept():
    addition, old = YamlPath("f", "read", "AGENTS.md"), b"read: [AGENTS.md]\n"
    assert addition.add(old) == addition.remove(old) == old


def test_a_path_is_escaped_as_the_first_release_wrote_it():
    addition = YamlPath("f", "read", "größe/rules.md")
    written = b'read:\n  - "./gr\\u00f6\\u00dfe/rules.md"\n'
    assert addition.add(None) == written
    assert addition.remove(written) is None


@pytest.mark.parametrize("old", [b"- a.md\n", b"read: &a [*a, b\n", b"read: >\n  a.md\n"])
def test_yaml_that_cannot_be_extended_is_refused(old):
    with pytest.raises(UnsafeEditError):
        YamlPath("f", "read", "AGENTS.md").add(old)


@pytest.mark.parametrize("old", [b"{} x", b"{1: 2}", b'{"a" 1}'])
def test_invalid_json_is_refused(old):
    with pytest.raises(UnsafeEditError, match="not valid JSON at line 1"):
        JsonEntry("f", ("k",), 1).add(old)


@pytest.mark.parametrize("old", [b'[s.k]\ncommand = "mine"\n', b'[s.k]\ncommand = "k" # ok\n'])
def test_a_toml_table_that_was_edited_is_kept(old):
    table = TomlTable("f", "s", "k", {"command": "k"})
    assert table.add(old) == table.remove(old) == old


def test_a_skill_from_the_first_release_is_removed_unless_it_was_edited():
    [skill] = (each for each in skills() if "maintain" in each.path)
    released = skill.text.replace("Fix what", "Mend what").replace("ledge base", "ledge graph")
    assert released != skill.text and skill.remove(released.encode()) is None
    edited = f"{released}4. Ask first.\n".encode()
    assert skill.remove(edited) == edited


def test_removal_keeps_the_line_break_after_a_comment():
    text = b'{ // ours\n"k": 1, "b": 2}'
    assert parse(JsonEntry("f", ("k",), 1).remove(text).decode()).value == {"b": 2}
