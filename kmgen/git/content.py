"""Why a file's content may be out of reach: its size, encryption, Git LFS or a partial clone."""

import re
from typing import NamedTuple

from kmgen.core.finding import SKIPPED as SKIPPED
from kmgen.core.limits import MAX_FILE_BYTES


class Unreadable(NamedTuple):
    reason: str
    """The cause and the fix."""
    skipped: bool = False
    """Nothing is wrong with the file, but this clone does not have its content."""


TOO_LARGE = Unreadable(
    f"It is over the limit of {MAX_FILE_BYTES >> 20} MB. "
    "Split it, or add it to `exclude` in kmgen.toml."
)
MISSING = Unreadable("Its git object is missing. Fetch it, or add the file again.")
NOT_FETCHED = Unreadable(
    "This partial clone has not fetched it. Add its folder with `git sparse-checkout add`.", True
)
LFS_POINTER = Unreadable(
    "It is a Git LFS pointer, and its content is not here. Install git-lfs and run `git lfs pull`.",
    True,
)
LOCKED = Unreadable(
    "It is encrypted, and this clone is locked. Unlock it, as with `git-crypt unlock`.", True
)

GIT_CRYPT_HEADER = b"\0GITCRYPT\0"
_POINTER = (
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*"
    rb"oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)
_CIPHERTEXT = (
    rb"Salted__|age-encryption\.org/|-----BEGIN (?:AGE ENCRYPTED|PGP MESSAGE)|\$ANSIBLE_VAULT;"
    rb"|# STRONGBOX ENCRYPTED|[A-Za-z0-9+/=\r\n]{24,}\Z"
)


def lfs_object_id(data: bytes) -> str | None:
    """Return the object that a Git LFS pointer names, or None if `data` is no pointer."""
    found = data.startswith(b"version https:") and re.fullmatch(_POINTER, data)
    return found[1].decode() if found else None


def stand_in(data: bytes, *, filtered: bool = False) -> Unreadable | None:
    """Return why these bytes are not the file's content, if they are a pointer or ciphertext."""
    if data.startswith(GIT_CRYPT_HEADER) or (filtered and re.match(_CIPHERTEXT, data)):
        return LOCKED
    return LFS_POINTER if lfs_object_id(data) else None
