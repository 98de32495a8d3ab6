"""Move kmgen.toml to the newest format."""

import contextlib
import re

from kmgen.core.config import CONFIG_FILE, FORMAT
from kmgen.core.edit import Content, Edit
from kmgen.core.errors import UnsafeEditError
from kmgen.core.text import Splice, decode
from kmgen.notes.front_matter_edit import editable_text

_KEY = r"""(?m)^[ \t]*(["']?)format\1[ \t]*=[ \t]*(\w+)"""


def upgrade_edit() -> Edit:
    """Set `format`, and keep every other byte of the config."""
    return Edit(CONFIG_FILE, _with_newest_format)


def _with_newest_format(old: Content) -> Content:
    import tomllib

    text = editable_text(old or b"")
    # Only the key at the top level counts, not one in a table or in a multi-line string.
    edits = [Splice(*found.span(2), str(FORMAT)) for found in re.finditer(_KEY, text.content)]
    comments = re.match(r"(?:#.*\n)*", text.content)
    start = comments.end() if comments else 0
    wanted = {**tomllib.loads(text.content), "format": FORMAT}
    for edit in (*edits, Splice(start, start, f"format = {FORMAT}\n")):
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(decode(new := text.splice([edit])).content) == wanted:
                return new
    raise UnsafeEditError(f"its `format` can't be changed safely; set it to {FORMAT} by hand")
