"""Messages on a socket."""

from typing import Any

import msgspec
import trio

from realtime.client.errors import Unreachable
from realtime.client.transport import Socket

# After this long with no message we ask for one, and after as long again we reconnect.
QUIET_SECONDS = 15.0


def message(type: str, **payload: object) -> object:
    return {"type": type, "payload": payload}


async def send(socket: Socket, message: object) -> None:
    await socket.send_message(msgspec.json.encode(message).decode())


async def receive(socket: Socket) -> Any:
    for asked in (False, True):
        if asked:
            await send(socket, message("PING"))
        with trio.move_on_after(QUIET_SECONDS):
            return msgspec.json.decode(await socket.get_message())
    raise Unreachable("The server has gone quiet.")
