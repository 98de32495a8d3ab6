import pytest

from kmgen.core.cache import Cache, first_usable


def test_a_value_is_computed_once_for_each_key(tmp_path):
    assert Cache(str(tmp_path), "c", 1).get(lambda: "first") == "first"
    assert Cache(str(tmp_path), "c", 1).get(lambda: "second") == "first"
    assert Cache(str(tmp_path), "c", 2).get(lambda: "third") == "third"
    Cache(str(tmp_path), "c", 2).set("fourth")
    assert Cache(str(tmp_path), "c", 2).get(lambda: "fifth") == "fourth"


def test_only_missing_rows_are_computed(tmp_path):
    Cache(str(tmp_path), "c").update({"a": 1})
    rows = Cache(str(tmp_path), "c").get_many("bac", lambda missing: {"b": missing})
    assert list(rows.items()) == [("b", ["b", "c"]), ("a", 1)]


def test_a_small_update_appends_and_a_large_one_drops_unused_rows(tmp_path):
    Cache(str(tmp_path), "c").update(dict.fromkeys(range(5)))
    before = (tmp_path / "c").read_bytes()
    Cache(str(tmp_path), "c").update({5: None}, keep=lambda _: False)
    assert (tmp_path / "c").read_bytes().startswith(before)
    assert len(Cache(str(tmp_path), "c").rows) == 6
    Cache(str(tmp_path), "c").update(dict.fromkeys("abcdef"), keep=lambda key: key == 0)
    assert set(Cache(str(tmp_path), "c").rows) == {0, *"abcdef"}


@pytest.mark.parametrize("garbage", [b"\0", b"\xff" * 9, b"\0\0\0\1abcde"])
def test_rows_saved_after_a_damaged_segment_can_be_read(tmp_path, garbage):
    Cache(str(tmp_path), "c").update(dict.fromkeys(range(5)))
    with open(tmp_path / "c", "ab") as file:
        file.write(garbage)
    Cache(str(tmp_path), "c").update({5: None})
    assert list(Cache(str(tmp_path), "c").rows) == list(range(6))


def test_it_works_with_nowhere_to_write(tmp_path):
    (tmp_path / "file").touch()
    assert first_usable("relative", str(tmp_path / "file/below")) is None
    for folder in (None, str(tmp_path / "file")):
        assert Cache(folder, "c").get(lambda: 1) == 1
        assert Cache(folder, "c").get(lambda: 2) == 2
