"""Add or remove one tag or `governs` glob, in a note's own spelling of the field."""

import contextlib
from functools import partial

from kmgen.authoring.reading import parse_note
from kmgen.core.errors import KmgenError, UnsafeEditError
from kmgen.graph.graph import Graph
from kmgen.notes.front_matter import key_name, read_front_matter
from kmgen.notes.front_matter_edit import add_to_list, editable_text, remove_from_list, set_fields

LIST_FIELDS = ("tags", "governs")


def with_item(graph: Graph, path: str, data: bytes, field: str, item: str, present: bool) -> bytes:
    """Return the note with or without the item. The result is read back before it is trusted."""

    def read(of: bytes) -> list[str]:
        return list(getattr(parse_note(graph, path, of), field) or ())

    old = read(data)
    if (item in old) == present:
        return data
    wanted = [*old, item] if present else [each for each in old if each != item]
    front_matter = read_front_matter(editable_text(data).content)
    if front_matter.problem:
        raise KmgenError(f"Fix the front matter before you change `{field}`.")
    key = key_for(graph, data, field)
    in_place = (
        partial(add_to_list, data, key, [item])
        if present
        else partial(remove_from_list, data, key, lambda each: bool(each == item))
    )
    # A value such as `a, b`, or one that the text states, needs the whole list written out.
    whole, node = partial(set_fields, data, {key: list(wanted)}), front_matter.root.get(key)
    for attempt in (whole,) if node and "," in node.text else (in_place, whole):
        with contextlib.suppress(UnsafeEditError):
            if sorted(read(edited := attempt())) == sorted(wanted):
                return edited
    verb = "added to" if present else "removed from"
    raise KmgenError(f"`{item}` can't be {verb} `{field}` safely. Change it in the text.")


def key_for(graph: Graph, data: bytes, field: str) -> str:
    """Return the team's own key for a field if the note uses it, and otherwise the field."""
    used = set(map(key_name, read_front_matter(editable_text(data).content).fields))
    own = (key for key, means in graph.config.fields if means == field and key_name(key) in used)
    return next(own, field)
