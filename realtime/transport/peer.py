"""One upgraded socket. It owns no task: the socket loop calls it when it is ready."""

import contextlib
import logging
import socket
from collections import deque
from selectors import EVENT_READ, EVENT_WRITE
from typing import TYPE_CHECKING, cast

from websockets.frames import Close, CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import Protocol, Side

from realtime.runtime.wire import SocketHandler

if TYPE_CHECKING:
    from realtime.transport.socket_loop import SocketLoop

log = logging.getLogger(__name__)

MAX_READ_BYTES = 64 * 1024
# The library logs whole frames when debugging is on, and frames hold hidden cards.
_SILENT = logging.Logger("frames", logging.CRITICAL)
_TEXT, _BINARY, _CONT, _PONG = Opcode.TEXT, Opcode.BINARY, Opcode.CONT, Opcode.PONG
_EMPTY_PONG = Frame(_PONG, b"")
_PING_FRAME = Frame(Opcode.PING, b"").serialize(mask=False)


def _lone_frame(data: bytes) -> Frame | None:
    """The frame, if `data` is exactly one masked text frame or empty pong (RFC 6455, 5.2)."""
    size = len(data)
    if size == 6 and data[:2] == b"\x8a\x80":
        return _EMPTY_PONG
    if size >= 6 and data[0] == 0x81:
        if size < 132 and data[1] == 0x80 + size - 6:
            return Frame(_TEXT, apply_mask(data[6:], data[2:6]))
        if size >= 134 and data[1] == 0xFE and int.from_bytes(data[2:4]) == size - 8:
            return Frame(_TEXT, apply_mask(data[8:], data[4:8]))
    return None


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


class Peer:
    """Open while it has a handler. After that it lingers, so that its close frame arrives."""

    __slots__ = (
        "_backlog",
        "_backlog_bytes",
        "_codec",
        "_fragments",
        "_fragments_are_text",
        "_handler",
        "_held",
        "_limits",
        "_loop",
        "_paid_until",
        "address",
        "awaiting_pong",
        "interest",
        "sock",
    )

    def __init__(
        self, loop: "SocketLoop", sock: socket.socket, address: str, handler: SocketHandler
    ) -> None:
        self._loop = loop
        self.sock = sock
        self.address = address
        self._handler: SocketHandler | None = handler
        self._limits = handler.limits
        # Made when first needed: most sockets never send anything but `_lone_frame`s.
        self._codec: Protocol | None = None
        self._fragments: bytearray | None = None
        self._fragments_are_text = False
        # Frames that came faster than the rate allows. Nothing more is read until they are done.
        self._held: list[Frame] | None = None
        self._paid_until = 0.0
        self._backlog: deque[bytes | memoryview] | None = None
        self._backlog_bytes = 0
        self.awaiting_pong = False
        self.interest = 0

    @property
    def open(self) -> bool:
        return self._handler is not None

    def send(self, text: bytes) -> None:
        # A server's frame is only a length and the text, which is cheaper done here.
        size = len(text)
        if size < 126:
            self.write(b"\x81%c%b" % (size, text))
        elif size < 65536:
            self.write(b"\x81\x7e%b%b" % (size.to_bytes(2), text))
        else:
            self.write(self._loop.large_frame(text))

    def ping(self) -> None:
        # A pong behind held frames has not been read, which is no sign of death.
        self.awaiting_pong = self._held is None
        self.write(_PING_FRAME)

    def write(self, data: bytes) -> None:
        if self._handler is None:
            return
        self._write(data)
        if self._backlog is not None and self._backlog_bytes > self._limits.backlog_bytes:
            # Keep the frame that is partly sent, so that the close after it can be understood.
            self._backlog = deque([self._backlog[0]])
            self.close(CloseCode.TRY_AGAIN_LATER, "too far behind")

    def close(self, code: int, reason: str) -> None:
        if self._handler is not None:
            self._write(Frame(Opcode.CLOSE, Close(code, reason).serialize()).serialize(mask=False))
            self._linger()

    def drop(self) -> None:
        """Hang up now."""
        if self.sock.fileno() != -1:
            self._loop.forget(self)
            self.sock.close()
            self._backlog = None
            self._end_handler()

    def readable(self, now: float) -> None:
        try:
            data = self.sock.recv(min(self._limits.message_bytes, MAX_READ_BYTES))
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self.drop()
        elif self._handler is not None:
            lone = _lone_frame(data) if self._codec is None else None
            self._take([lone] if lone else self._parse(data), now)

    def resume(self, now: float) -> None:
        held, self._held = self._held, None
        self.awaiting_pong = False
        if held is not None:
            self._take(held, now)
            self.update_interest()

    def writable(self) -> None:
        while self._backlog:
            first = self._backlog[0]
            sent = self._send_some(first)
            if self._backlog is None:
                return
            if sent < len(first):
                self._backlog[0] = memoryview(first)[sent:]
                return
            self._backlog.popleft()
            if self._backlog:
                self._backlog_bytes -= len(self._backlog[0])
        self._backlog = None
        self.update_interest()
        self._end_output_if_done()

    def update_interest(self) -> None:
        if self.sock.fileno() != -1:
            reading = EVENT_READ if self._held is None else 0
            self._loop.watch(self, reading | (EVENT_WRITE if self._backlog else 0))

    def _parse(self, data: bytes) -> list[Frame]:
        if self._codec is None:
            self._codec = Protocol(Side.SERVER, max_size=self._limits.message_bytes, logger=_SILENT)
        self._codec.receive_data(data)
        return cast("list[Frame]", self._codec.events_received())

    def _take(self, frames: list[Frame], now: float) -> None:
        cost = 1 / self._limits.frames_per_second
        allowed_until = now + self._limits.frame_burst * cost
        for index, frame in enumerate(frames):
            if self._handler is None:
                return
            if self._paid_until > allowed_until:
                self._held = frames[index:]
                self._loop.slowed.set(self, now + self._paid_until - allowed_until)
                self.update_interest()
                return
            self._paid_until = max(self._paid_until, now) + cost
            opcode = frame.opcode
            if opcode is _TEXT or opcode is _BINARY or opcode is _CONT:
                self._take_data(self._handler, frame)
            elif opcode is _PONG:
                self.awaiting_pong = False
        # Pongs and closes. An empty one means that the codec is done with this socket.
        for reply in self._codec.data_to_send() if self._codec else ():
            if reply:
                self.write(reply)
            else:
                self._linger()

    def _take_data(self, handler: SocketHandler, frame: Frame) -> None:
        if frame.fin and self._fragments is None:
            message, is_text = bytes(frame.data), frame.opcode is _TEXT
        else:
            if self._fragments is None:
                self._fragments, self._fragments_are_text = bytearray(), frame.opcode is _TEXT
            self._fragments += frame.data
            if not frame.fin:
                return
            message, is_text = bytes(self._fragments), self._fragments_are_text
            self._fragments = None
        if is_text and not (message.isascii() or _is_utf8(message)):
            self.close(CloseCode.INVALID_DATA, "a text message must be UTF-8")
        else:
            handler.received(message)

    def _write(self, data: bytes) -> None:
        if self._backlog is not None:
            self._backlog.append(data)
            self._backlog_bytes += len(data)
            return
        sent = self._send_some(data)
        if sent < len(data) and self.sock.fileno() != -1:
            # The frame under way is not counted: one message is never too far behind.
            self._backlog = deque([memoryview(data)[sent:]])
            self._backlog_bytes = 0
            self.update_interest()

    def _send_some(self, data: bytes | memoryview) -> int:
        try:
            return self.sock.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            self.drop()
            return 0

    def _linger(self) -> None:
        # Closing with unread input would reset the connection and lose what we last sent.
        if self._handler is not None:
            self._end_handler()
            self._loop.linger(self)
            self.update_interest()
            self._end_output_if_done()

    def _end_output_if_done(self) -> None:
        if self._handler is None and self._backlog is None:
            with contextlib.suppress(OSError):
                self.sock.shutdown(socket.SHUT_WR)

    def _end_handler(self) -> None:
        handler, self._handler = self._handler, None
        if handler is None:
            return
        self._held = self._fragments = None
        if self._codec is not None:
            # The codec and its parser refer to each other; this spares the collector the cycle.
            self._codec.parser.close()
        try:
            handler.closed()
        except Exception:
            log.exception("A socket's handler failed on closing")
