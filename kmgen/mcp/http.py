"""Streamable HTTP, for several clients on one project."""

import hmac
import ipaddress
import os
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

import kmgen
from kmgen.core.errors import KmgenError
from kmgen.core.limits import MAX_FILE_BYTES
from kmgen.mcp.call import State
from kmgen.mcp.server import build_server

TOKEN_VARIABLE = "KMGEN_MCP_TOKEN"


def serve_http(state: State, host: str, port: int, announce: Callable[[str], None]) -> None:
    host, token = host.strip("[]"), os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not _is_loopback(host):
        raise KmgenError(
            f"Other machines could reach {host or 'that address'}, so the server needs a token. "
            f"Set {TOKEN_VARIABLE} to a long random text, or leave out --host."
        )
    app = build_server(state).streamable_http_app(
        # The SDK's own check would leave out /health, and can't compare Origin with Host.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        max_request_body_size=2 * MAX_FILE_BYTES,
        custom_starlette_routes=[Route("/health", _health)],
    )
    config = uvicorn.Config(
        _with_access_checks(app, host, token),
        log_level="warning",
        ws="none",
        timeout_graceful_shutdown=2,
    )
    with _listen(host, port) as listener:
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/mcp")
        uvicorn.Server(config).run([listener])


def refusal(headers: Headers, path: str, bound_to: str, token: str) -> Response | None:
    """Return an error response if the Host, Origin or token is wrong.

    On loopback, a non-local Host means DNS rebinding. On other addresses the server cannot know
    its own names, so it relies on the token.
    """
    host, origin = headers.get("host", ""), headers.get("origin")
    local = _is_loopback(bound_to)
    if not _hostname(f"//{host}") or (local and not _is_loopback(_hostname(f"//{host}"))):
        return PlainTextResponse("This server does not answer to that Host.", 421)
    is_foreign = origin is not None and origin.partition("://")[2] != host
    if is_foreign and not (local and _is_loopback(_hostname(origin or ""))):
        return PlainTextResponse("Requests from that Origin are refused.", 403)
    scheme, _, given = headers.get("authorization", "").partition(" ")
    matches = scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), token.encode())
    if token and path != "/health" and not matches:
        challenge = {"WWW-Authenticate": "Bearer"}
        return PlainTextResponse("Send the header `Authorization: Bearer TOKEN`.", 401, challenge)
    return None


def _with_access_checks(app: ASGIApp, host: str, token: str) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        is_request = scope["type"] == "http"
        refused = refusal(Headers(scope=scope), scope["path"], host, token) if is_request else None
        await (refused or app)(scope, receive, send)

    return guard


async def _health(_: Request) -> Response:
    return JSONResponse(
        {"status": "ok", "version": kmgen.__version__, "transport": "streamable-http"}
    )


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror or error).partition(" (while attempting")[0]
        raise KmgenError(
            f"The server can't listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from None


def _hostname(address: str) -> str:
    try:
        return "" if "@" in address else urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    try:
        return name.lower() == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
