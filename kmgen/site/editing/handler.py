"""The editor's part of the web server: its page, its files, and the guarded API."""

import hmac
import inspect
import json
import secrets
import threading
import zlib
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kmgen.authoring.editing import ChangedOnDiskError
from kmgen.core.errors import KmgenError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.site.editing.actions import Actions, Reply
from kmgen.site.editing.preview import PAGE
from kmgen.site.pages.page import Page
from kmgen.site.rendering.svg import safe_svg
from kmgen.site.serving.server import OWN_NAMES, Handler, Server

_HERE = Path(__file__).parent
_PREFIX = f"/{PAGE.url}"
_FILES = {
    **{
        _PREFIX + file.name: file
        for each in ("assets", "vendor")
        for file in (_HERE / each).glob("*.*")
        if file.suffix in (".js", ".css")
    },
    # The site has this only once a saved note has a diagram.
    "/assets/kmgen/vendor/mermaid.min.js": _HERE.parent / "assets/vendor/mermaid.min.js",
}
_HEAD = f"""<meta name="kmgen-project" content="%s">
<link rel="stylesheet" href="{_PREFIX}editor.css">
<script type="module" src="{_PREFIX}tools.js"></script></head>"""
_ACTIONS = [name for name in vars(Actions) if not name.startswith("_")]
# A save has two texts, which JSON's escapes can double.
_MAX_REQUEST_BYTES = 4 * MAX_FILE_BYTES


class EditServer(Server):
    def __init__(self, port: int) -> None:
        super().__init__(port, _EditHandler)
        self.token, self.busy = secrets.token_urlsafe(24), threading.Lock()
        self.images: dict[str, Path] = {}
        # A browser sends no fragment to a server, so it is in no log or referrer.
        self.start_url = f"{self.url}#token={self.token}"

    def image_url(self, file: str) -> str:
        """Return an address that can't be guessed, since an `img` can't send the token."""
        name = hmac.new(self.token.encode(), file.encode(errors="replace"), "sha256").hexdigest()
        self.images[f"{_PREFIX}images/{name}"] = Path(file)
        return f"{PAGE.url}images/{name}"


class _EditHandler(Handler):
    server: EditServer

    def do_POST(self) -> None:  # noqa: N802
        status, reply = self._answer()
        self.send(status, json.dumps(reply).encode(), {"Content-Type": "application/json"})

    def end_headers(self) -> None:
        # Another site could frame a page, and lure a click on its buttons.
        self.send_header("X-Frame-Options", "DENY")
        super().end_headers()

    def send_file(self) -> None:
        address, preview = urlsplit(self.path).path, self.server.preview
        if address == _PREFIX:
            content = (_HERE / "assets/editor.html").read_text("utf-8")
            with preview.lock:
                page = preview.render_page(Page(PAGE, "Edit", content, ""))
            self.send_content(HTTPStatus.OK, page, "index.html", self.server.version)
        elif address in _FILES:
            self.send_content(HTTPStatus.OK, _FILES[address].read_bytes(), address)
        elif (file := self.server.images.get(address)) and file.is_file():
            data = file.read_bytes()
            if file.suffix.lower() == ".svg":
                data = safe_svg(data) or b""
            self.send_content(HTTPStatus.OK, data, file.name)
        else:
            super().send_file()

    def finished_page(self, page: bytes, version: str) -> bytes:
        # Several projects take turns at one port, so unsaved text is stored under this.
        project = zlib.crc32(self.server.preview.workspace.root.encode(errors="replace"))
        head = (_HEAD % project).encode()
        return super().finished_page(page, version).replace(b"</head>", head, 1)

    def _answer(self) -> tuple[int, Reply]:
        """Check the request's size, origin and token, and then run its action."""
        host, length = self.headers.get("Host", ""), self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 12 and int(length) <= _MAX_REQUEST_BYTES):
            error = f"A note or an image may have at most {MAX_FILE_BYTES >> 20} MB."
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, {"error": error}
        # Read first: closing a socket with unread data can lose the reply.
        body = self.rfile.read(int(length))
        if not OWN_NAMES.fullmatch(host) or self.headers.get("Origin") != f"http://{host}":
            return HTTPStatus.FORBIDDEN, {"error": f"Only the pages of {self.server.url} may edit."}
        given = self.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, f"Bearer {self.server.token}".encode()):
            error = (
                "To edit, open the address that `kmgen serve --edit` printed. Each run has its own."
            )
            return HTTPStatus.FORBIDDEN, {"error": error}
        return self._run(self.path.removeprefix(f"{_PREFIX}api/"), body)

    def _run(self, name: str, body: bytes) -> tuple[int, Reply]:
        if name not in _ACTIONS:
            return HTTPStatus.NOT_FOUND, {"error": "The editor has no such action."}
        warnings: list[str] = []
        actions = Actions(self.server.preview.workspace, warnings.append, self.server.image_url)
        action = getattr(actions, name)
        if (arguments := _arguments(action, body)) is None:
            return HTTPStatus.BAD_REQUEST, {"error": "The request is malformed. Reload the page."}
        try:
            with self.server.busy:
                return HTTPStatus.OK, action(**arguments) | {"warnings": warnings}
        except ChangedOnDiskError as error:
            return HTTPStatus.CONFLICT, {"error": str(error), "disk": error.text}
        except (KmgenError, OSError) as error:
            return HTTPStatus.UNPROCESSABLE_ENTITY, {"error": str(error)}
        except Exception as error:
            # With no reply, the page would say that the server has stopped.
            return HTTPStatus.INTERNAL_SERVER_ERROR, {
                "error": f"This is a bug in kmgen: {error!r}."
            }


def _arguments(action: Any, body: bytes) -> dict[str, str] | None:
    try:
        given = json.loads(body)
        inspect.signature(action).bind(**given)
    except (ValueError, TypeError, RecursionError):
        return None
    return dict(given) if all(isinstance(each, str) for each in given.values()) else None
