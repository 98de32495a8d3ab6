"""Adding text to a note."""

from kmgen.authoring.prose import append
from kmgen.notes.blocks import markers

BLOCK = "{}\n\n- x\n\n{}\n".format(*markers("backlinks"))


def test_text_goes_above_a_closing_generated_block():
    new = append(f"# A\n\nOld.\n\n{BLOCK}".encode(), "New.")
    assert new.decode() == f"# A\n\nOld.\n\nNew.\n\n{BLOCK}"


def test_text_goes_last_when_someone_wrote_below_the_block():
    old = f"# A\n\n{BLOCK}\nOld.\n"
    assert append(old.encode(), "New.").decode() == f"{old}\nNew.\n"
