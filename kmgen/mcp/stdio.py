"""Standard input and output, for the one client that started the process."""

from collections.abc import AsyncIterable, Callable
from typing import Any

import anyio
from anyio.abc import ObjectSendStream
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from kmgen.mcp.call import State
from kmgen.mcp.server import build_server

Incoming = SessionMessage | Exception


def serve_stdio(state: State) -> None:
    anyio.run(_serve, build_server(state))


async def _serve(server: Server[Any]) -> None:
    replies, outgoing = anyio.create_memory_object_stream[SessionMessage]()
    async with stdio_server() as (reading, writing), writing, anyio.create_task_group() as tasks:

        def connect() -> ObjectSendStream[Incoming]:
            send, receive = anyio.create_memory_object_stream[Incoming]()
            options = server.create_initialization_options()
            tasks.start_soon(server.run, receive, replies.clone(), options)
            return send

        async def relay() -> None:
            async with reading, replies:
                await _relay(reading, connect)

        tasks.start_soon(relay)
        async with outgoing:
            async for message in outgoing:
                await writing.send(message)


async def _relay(
    reading: AsyncIterable[Incoming], connect: Callable[[], ObjectSendStream[Incoming]]
) -> None:
    """Forward messages, reconnecting if the client falls back to the older protocol.

    A client whose `server/discover` timed out sends `initialize` on the same pipe, which the SDK
    would reject on the old connection.
    """
    connection, probed = connect(), False
    try:
        async for item in reading:
            method = getattr(getattr(item, "message", None), "method", None)
            if method == "initialize" and probed:
                await connection.aclose()
                connection, probed = connect(), False
            probed = probed or method == "server/discover"
            await connection.send(item)
    finally:
        await connection.aclose()
