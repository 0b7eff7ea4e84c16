"""One client socket, read by the task that opened it."""

import contextlib
import logging
from collections.abc import Mapping
from typing import NoReturn

import trio
from websockets.client import ClientProtocol
from websockets.frames import DATA_OPCODES, Frame
from websockets.http11 import Response
from websockets.protocol import State
from websockets.uri import WebSocketURI

from realtime.client.errors import Refused, Unreachable
from sim.network import Listener

_LOG = logging.getLogger(__name__)


class WebSocket:
    def __init__(self, stream: trio.abc.Stream, uri: WebSocketURI, nursery: trio.Nursery) -> None:
        self._stream = stream
        self._codec = ClientProtocol(uri, max_size=None, logger=_LOG)
        self._nursery = nursery
        self._early: list[object] = []
        self._unsent = b""
        self._writing = False
        self._stalled_until = 0.0

    async def open(self, headers: Mapping[str, str]) -> None:
        request = self._codec.connect()
        request.headers.update(headers)
        self._codec.send_request(request)
        self._flush()
        while not self._early:
            self._early += await self._read()
        response = self._early.pop(0)
        assert isinstance(response, Response)
        if self._codec.handshake_exc is not None:
            raise Refused(response.status_code, bytes(response.body))

    async def read_into(self, listener: Listener) -> NoReturn:
        listener.opened(self)
        events, self._early, message = self._early, [], b""
        while True:
            for frame in events:
                if isinstance(frame, Frame) and frame.opcode in DATA_OPCODES:
                    message += frame.data
                    if frame.fin:
                        listener.received(message)
                        message = b""
            if (close := self._codec.close_rcvd) is not None:
                raise Unreachable(f"The server closed a socket: {close}.")
            if self._stalled_until:
                until, self._stalled_until = self._stalled_until, 0.0
                await trio.sleep_until(until)
            events = await self._read()
            self._flush()

    def send(self, text: bytes) -> None:
        if self._codec.state is State.OPEN:
            self._codec.send_text(text)
            self._flush()

    def stall(self, seconds: float) -> None:
        self._stalled_until = trio.current_time() + seconds

    async def _read(self) -> list[object]:
        if data := await self._stream.receive_some(16 * 1024):
            self._codec.receive_data(data)
        else:
            self._codec.receive_eof()
        events: list[object] = [*self._codec.events_received()]
        if not data and not events:
            raise Unreachable("The server dropped a socket.")
        return events

    def _flush(self) -> None:
        if chunks := self._codec.data_to_send():
            self._unsent += b"".join(chunks)
            if not self._writing:
                self._writing = True
                self._nursery.start_soon(self._write)

    async def _write(self) -> None:
        # The reader finds out about a broken stream for itself.
        with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
            while self._unsent:
                data, self._unsent = self._unsent, b""
                await self._stream.send_all(data)
            self._writing = False
