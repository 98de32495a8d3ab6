"""Writes workflow commands to the job log. Note text is escaped, so it can't become a command."""

import contextlib
import os
from collections.abc import Iterator

from kmgen.core.terminal import plain

_IN_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = {**_IN_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}


def command(name: str, data: str = "", **properties: str) -> str:
    """Format one workflow command as a line."""
    listed = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    return plain(f"::{name}{listed and ' '}{listed}::{data.translate(_IN_DATA)}") + "\n"


def notice(text: str) -> None:
    _send("notice", text)


def warn(text: str) -> None:
    _send("warning", text)


def error(text: str) -> None:
    _send("error", text)


@contextlib.contextmanager
def commands_off() -> Iterator[None]:
    """Disable workflow commands while another program, which may quote notes, prints."""
    token = os.urandom(16).hex()
    _send("stop-commands", token)
    try:
        yield
    finally:
        print(flush=True)
        _send(token, "")


def _send(name: str, data: str) -> None:
    print(command(name, data), end="", flush=True)
