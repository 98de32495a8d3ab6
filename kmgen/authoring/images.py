"""Store an image beside the note that shows it."""

import re

from kmgen.authoring.editing import refuse_symlinks, require_writable
from kmgen.authoring.reading import load_with_ignored
from kmgen.core import paths
from kmgen.core.edit import create
from kmgen.core.errors import KmgenError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.generate import writer
from kmgen.git.snapshot import content_version, folders_of
from kmgen.notes.names import slugify
from kmgen.workspace.workspace import Workspace

# SVG is left out, because it can hold scripts.
_SIGNATURES = {
    "png": rb"\x89PNG\r\n\x1a\n....IHDR",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
}
_FOLDERS = ("images", "img", "assets", "attachments", "media")


def add_image(workspace: Workspace, note: str, data: bytes) -> str:
    """Write an image and return its path. Its name comes from the note's and from its bytes."""
    if len(data) > MAX_FILE_BYTES:
        raise KmgenError(f"The image is over the limit of {MAX_FILE_BYTES >> 20} MB. Shrink it.")
    suffix = next((s for s, sign in _SIGNATURES.items() if re.match(sign, data, re.DOTALL)), None)
    if suffix is None:
        raise KmgenError("The file is not a PNG, JPEG, GIF or WebP image. Convert it to one.")
    with writer.writing(workspace):
        graph = load_with_ignored(workspace)
        require_writable(graph, note)
        beside = [paths.join(paths.folder_of(note), name) for name in _FOLDERS]
        existing = folders_of(graph.snapshot.listing.versions)
        folder = next((each for each in beside if each in existing), beside[0])
        name = slugify(paths.stem_of(note))[:40].strip("-") or "image"
        path = f"{folder}/{name}-{content_version(data)[:8]}.{suffix}"
        refuse_symlinks(workspace, path)
        # Like notes, images must not reach the repository in the clear.
        if graph.snapshot.filters.encrypted([note, path]) == {note}:
            raise KmgenError(f"{note} is encrypted, but {path} would not be. See .gitattributes.")
        writer.apply(workspace, [create(path, data)])
    return path
