import pytest

from kmgen.generate.stamps import Stamp, stamp_edit

NOTE, TEXT = "knowledge/a.md", "---\ntitle: A\n---\n"


@pytest.mark.parametrize(
    ("stamp", "own_fields", "added"),
    [
        (Stamp("2026-01-02", "Ann", None, None), "", "created: 2026-01-02\nauthor: Ann\n"),
        (Stamp("2026-01-02", "ann@example.com", None, None), "", "created: 2026-01-02\n"),
        (Stamp("2026-01-02", "Ann", None, None), "date: 2020-01-01\n", "author: Ann\n"),
        (Stamp("2026-01-02", "Ann", None, None), "author: Bo\n", "created: 2026-01-02\n"),
    ],
)
def test_a_stamp_adds_only_what_this_copy_does_not_state(folder, stamp, own_fields, added):
    folder.write(NOTE, TEXT)
    edit = stamp_edit(folder.graph().notes[NOTE], stamp)
    copy = f"---\ntitle: A\n{own_fields}"
    assert edit.change(f"{copy}---\n".encode()).decode() == f"{copy}{added}---\n"
