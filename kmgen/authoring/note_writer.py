"""Serialize a new note with python-frontmatter.

It reformats the whole front matter, so existing files are edited with `front_matter_edit` instead.
"""

import math
from collections.abc import Mapping, Sequence

import frontmatter
import yaml

from kmgen.core.yaml_writer import Value, scalar


class _Dumper(yaml.SafeDumper):
    """Writes values in the style of later edits: `[a, b]` lists, bare dates and double quotes."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def _text(self, text: str) -> yaml.Node:
        if scalar(text) == text:
            tag = "timestamp" if text[0].isdigit() and text.isascii() else "str"
            return self.represent_scalar(f"tag:yaml.org,2002:{tag}", text)
        # Within double quotes, PyYAML would write an emoji as an escape sequence.
        has_emoji = text.isprintable() and max(text, default="") > "\uffff"
        return self.represent_scalar("tag:yaml.org,2002:str", text, "'" if has_emoji else '"')

    def _list(self, items: Sequence[Value]) -> yaml.Node:
        flat = not any(isinstance(item, Mapping) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=flat)


_Dumper.add_representer(str, _Dumper._text)
_Dumper.add_multi_representer(str, _Dumper._text)
_Dumper.add_representer(list, _Dumper._list)
_Dumper.add_representer(tuple, _Dumper._list)


def new_note(fields: Mapping[str, Value], content: str = "") -> bytes:
    """Return the bytes of a new file with this front matter and Markdown content."""
    post = frontmatter.Post(content)
    post.metadata.update(fields)
    text = frontmatter.dumps(post, Dumper=_Dumper, sort_keys=False, width=math.inf)
    return f"{text}\n".encode()
