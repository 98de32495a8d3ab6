"""Read a memory file, decide whether it may be shared with the repo, and rebase its links."""

import os
import re
from typing import NamedTuple

from kmgen.core import paths
from kmgen.core.errors import KmgenError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.core.text import NotTextError, decode, line_finder
from kmgen.git.ignoring import ignored_paths
from kmgen.graph.graph import Graph
from kmgen.memory import block
from kmgen.notes import markup
from kmgen.notes.blocks import find_blocks
from kmgen.notes.document import Document
from kmgen.notes.links import rewriter
from kmgen.notes.links.finder import markdown_links
from kmgen.workspace import places

_URL = r"[A-Za-z][\w+.-]+:|//"


class MemoryFile(NamedTuple):
    shown: str
    text: str
    path: str | None
    """From the repo's root. None for a file that is elsewhere, or private."""


def read_memory_file(graph: Graph, file: str | None) -> MemoryFile:
    workspace, own = graph.workspace, graph.workspace.home.path(block.FILE)
    given = os.path.abspath(os.path.expanduser(file)) if file else workspace.absolute(own)
    shown, real = file or workspace.display_path(own), os.path.realpath(given)
    if os.path.isdir(real):
        raise KmgenError(f"{shown} is a folder. Pull its files one at a time.")
    if not os.path.isfile(real):
        fix = "Name a memory file" + ("" if file else ", or make it with `kmgen memory init`")
        raise KmgenError(f"There is no file {shown}. {fix}.")
    root = os.path.realpath(workspace.root)
    # A home folder is the user's own, and so are its symlinks.
    in_project = places.holds(root, given) and not (file and places.is_home_or_root(root))
    if in_project and (not places.holds(root, real) or places.is_personal_outside(real, root)):
        raise KmgenError(
            f"{shown} leads out of the project by a symlink, which kmgen does not follow. "
            "If you mean that file, name it by its real path."
        )
    return MemoryFile(shown, _text(real, shown), _shared_path(graph, real))


def _shared_path(graph: Graph, real: str) -> str | None:
    workspace = graph.workspace
    root = os.path.realpath(workspace.root)
    if not places.holds(root, real) or places.is_personal_outside(real, root):
        return None
    path = workspace.path_of(real)
    # With no repo, or the home folder as one, only the notes folder is known to be shared.
    if not workspace.holds(path) and (not workspace.repo or places.is_home_or_root(root)):
        return None
    ignored = workspace.repo and (path.startswith(".git/") or ignored_paths(workspace.repo, [path]))
    return None if ignored or graph.members.is_private(path) else path


def _text(real: str, shown: str) -> str:
    with open(real, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise NotTextError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MB")
        text = decode(data, strict=True).content
    except NotTextError as error:
        raise KmgenError(f"{shown} can't be read: {error}. Give Markdown text.") from None
    if problem := find_blocks(text)[1]:
        raise KmgenError(f"{shown}:{line_finder(text)(problem.offset)}: {problem.message}")
    return text


def rebase_links(graph: Graph, body: str, origin: str | None, folder: str) -> str:
    """Make links written in `origin` relative to `folder`. Broken ones become inline code."""
    splices = []
    for reference, link in markdown_links(Document(body), origin or ""):
        if reference.syntax != "Inline" or re.match(_URL, reference.url):
            continue
        is_local = origin and link and link.start >= 0 and paths.is_within(link.place, "")
        if link and is_local and graph.snapshot.exists(link.place):
            address = markup.address(paths.relative(link.place, folder))
            splices.append(rewriter.set_address(body, link, address))
        else:
            splices.append(rewriter.as_code(body, reference))
    return rewriter.rewrite(body, splices)
