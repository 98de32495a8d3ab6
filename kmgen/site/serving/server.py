"""The web server: static files, and an event stream that reloads open pages."""

import contextlib
import errno
import html
import mimetypes
import re
import sys
import threading
import time
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kmgen.core.errors import KmgenError
from kmgen.site import search
from kmgen.site.serving.preview import Preview

_EVENTS = "/.kmgen-events"
# A browser allows six connections per server, so a hidden tab closes its own. A script can cancel
# `kmgen:rebuilt` to keep its page.
_RELOADER = """<script>{let events;const listen=()=>{events?.close();if(document.hidden)return;
events=new EventSource("%s");events.onmessage=({data})=>data!=="%s"&&
dispatchEvent(new Event("kmgen:rebuilt",{cancelable:true}))&&location.reload()};
listen();addEventListener("visibilitychange",listen)}</script></body>"""
_FAILURE = """<div class="kg-failure" role="alert" style="position:fixed;inset:auto 0 0;z-index:99;
max-height:40vh;overflow:auto;padding:1em;background:#8c1d18;color:#fff;font:14px/1.5 system-ui"
tabindex="0"><strong>The rebuild failed, so this page is from the last good build.</strong>
<pre style="margin:.5em 0 0;white-space:pre-wrap;overflow-wrap:anywhere;color:inherit">%s</pre>
</div>"""
# Some systems' MIME tables have these wrong or lack them.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".md": "text/plain", ".html": "text/html"}
OWN_NAMES = re.compile(r"(?i)(127\.0\.0\.1|\[::1\]|([\w-]+\.)*localhost)(:\d+)?")
_HEARTBEAT_SECONDS = 20


class Server(ThreadingHTTPServer):
    # On Windows this would let a second server take a port that is in use.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64
    preview: Preview

    def __init__(self, port: int, handler: type["Handler"]) -> None:
        try:
            super().__init__(("127.0.0.1", port), handler)
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise KmgenError(
                f"Can't listen on port {port}: {cause}. Choose another with --port."
            ) from None
        self.url = self.start_url = f"http://127.0.0.1:{self.server_port}/"
        self.version, self.failure, self.rebuilt = "", "", threading.Condition()

    def announce(self, failure: str = "") -> None:
        """Reload the open pages. They show `failure` until the next call."""
        with self.rebuilt:
            self.failure, self.version = failure, str(time.time_ns())
            self.rebuilt.notify_all()


class Handler(SimpleHTTPRequestHandler):
    server: Server

    def __init__(self, request: Any, address: Any, server: Server) -> None:
        super().__init__(request, address, server, directory=server.preview.folder)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        # Another site could point its own name at loopback, and then read the notes.
        if not OWN_NAMES.fullmatch(self.headers.get("Host", "localhost")):
            self.send_error(HTTPStatus.FORBIDDEN, f"Open {self.server.url} instead")
        elif self.path == _EVENTS:
            self._send_events()
        else:
            self.send_file()

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, since requests would bury the warnings."""

    def send_file(self) -> None:
        preview, version = self.server.preview, self.server.version
        address, file = urlsplit(self.path).path, Path(self.translate_path(self.path))
        status = HTTPStatus.OK
        try:
            with preview.lock:
                if address.startswith(f"/{search.FOLDER}/"):
                    preview.index()
                if file.is_dir() and not address.endswith("/"):
                    # The query holds a list's filters.
                    _, mark, query = self.path.partition("?")
                    folder_url = f"/{address.lstrip('/')}/{mark}{query}"
                    return self.send(HTTPStatus.FOUND, b"", {"Location": folder_url})
                file = file / "index.html" if file.is_dir() else file
                if not file.is_file():
                    file, status = preview.folder / "404.html", HTTPStatus.NOT_FOUND
                data = file.read_bytes()
        except (KmgenError, OSError) as error:
            return self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain=str(error))
        return self.send_content(status, data, file.name, version)

    def send_content(self, status: int, data: bytes, name: str, version: str = "") -> None:
        suffix = Path(name).suffix
        data = self.finished_page(data, version) if suffix == ".html" else data
        kind = _TYPES.get(suffix) or mimetypes.guess_type(name)[0] or "application/octet-stream"
        charset = "; charset=utf-8" if kind.startswith("text/") else ""
        self.send(status, data, {"Content-Type": kind + charset})

    def finished_page(self, page: bytes, version: str) -> bytes:
        failure = self.server.failure and _FAILURE % html.escape(self.server.failure)
        added = failure + _RELOADER % (_EVENTS, version)
        return page.replace(b"</body>", added.encode("utf-8", "replace"))

    def send(self, status: int, data: bytes, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(data))}.items():
            self.send_header(name, value)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def _send_events(self) -> None:
        server = self.server
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        while self.command == "GET":
            with server.rebuilt:
                self.wfile.write(f"data: {server.version}\n\n".encode())
                server.rebuilt.wait(_HEARTBEAT_SECONDS)
