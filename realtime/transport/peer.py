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
from realtime.transport.buffers import SHARED_FRAME_BYTES, Backlog

if TYPE_CHECKING:
    from realtime.transport.socket_loop import SocketLoop

log = logging.getLogger(__name__)

# Even as the smallest frames there are, so much is parsed in about a slice of time.
READ_BYTES = 4096
# The library logs whole frames when debugging is on, and frames hold hidden cards.
_SILENT = logging.Logger("frames", logging.CRITICAL)
_TEXT, _BINARY, _CONT, _PONG = Opcode.TEXT, Opcode.BINARY, Opcode.CONT, Opcode.PONG
_PING_FRAME = Frame(Opcode.PING, b"").serialize(mask=False)


def _lone_text(data: bytes) -> bytes | None:
    """The message, if `data` is exactly one masked text frame (RFC 6455, 5.2)."""
    size = len(data)
    if size >= 6 and data[0] == 0x81:
        if size < 132 and data[1] == 0x80 + size - 6:
            return apply_mask(data[6:], data[2:6])
        if size >= 134 and data[1] == 0xFE and int.from_bytes(data[2:4]) == size - 8:
            return apply_mask(data[8:], data[4:8])
    return None


def _is_empty_pong(data: bytes) -> bool:
    return len(data) == 6 and data.startswith(b"\x8a\x80")


def _plain_size(frame: Frame) -> int:
    """The fewest bytes that a whole text or a pong takes from a client. Other frames count none."""
    if not frame.fin or frame.opcode not in (_TEXT, _PONG):
        return 0
    return len(frame.data) + (6 if len(frame.data) < 126 else 8)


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
        "_codec",
        "_fragments",
        "_fragments_are_text",
        "_handler",
        "_loop",
        "_partial_bytes",
        "_unread",
        "_waiting",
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
        # Made when first needed: most sockets never send anything but lone texts and pongs.
        self._codec: Protocol | None = None
        self._fragments: bytearray | None = None
        self._fragments_are_text = False
        # Of a message that has not all arrived.
        self._partial_bytes = 0
        self._unread: deque[Frame] | None = None
        # It is in line for its address's turn, and nothing is read until that comes.
        self._waiting = False
        self._backlog: Backlog | None = None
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
        elif size < SHARED_FRAME_BYTES:
            self.write(b"\x81\x7e%b%b" % (size.to_bytes(2), text))
        else:
            self.write(self._loop.buffers.large_frame(text))

    def ping(self) -> None:
        # A pong behind unread frames has not been seen, which is no sign of death.
        self.awaiting_pong = not self._waiting
        self.write(_PING_FRAME)

    def write(self, data: bytes) -> None:
        if self._handler is not None and not self._write(data):
            self._loop.buffers.keep_within_limits(self.address)

    def give_up(self, code: int, reason: str) -> None:
        """Close, and forget what has not been sent."""
        if self._backlog is not None:
            # Keep the frame that is partly sent, so that the close after it can be understood.
            self._backlog.shorten_to(1)
        self.close(code, reason)

    def close(self, code: int, reason: str) -> None:
        if self._handler is not None:
            self._write(Frame(Opcode.CLOSE, Close(code, reason).serialize()).serialize(mask=False))
            self._linger()

    def drop(self) -> None:
        """Hang up now."""
        if self.sock.fileno() != -1:
            self._loop.forget(self)
            self.sock.close()
            if self._backlog is not None:
                self._backlog.shorten_to(0)
                self._backlog = None
            self._end_handler()

    def read(self) -> None:
        """Deal with all that has come, or as much as its address has time for now."""
        charge = self._loop.time.charge
        more = True
        while more:
            if not self._unread:
                more = self._receive()
            while self._unread:
                self._take(self._unread.popleft())
                # A pong beside a move must not put the socket, and so its address, in line.
                if len(self._unread or ()) > 1 and not charge(self.address):
                    self.wait_for_turn()
                    return
            self._unread = None
            if self._codec is not None:
                self._finish_reading(self._codec)
            if not charge(self.address) and more:
                self.wait_for_turn()
                return

    def wait_for_turn(self) -> None:
        self._waiting = True
        self.update_interest()
        self._loop.read_later(self)

    def take_turn(self) -> None:
        self._waiting = self.awaiting_pong = False
        if self.sock.fileno() != -1:
            self.read()
            self.update_interest()

    def writable(self) -> None:
        while self._backlog:
            data = self._backlog.next_bytes()
            sent = self._send_some(data)
            if self._backlog is None:
                return
            self._backlog.note_sent(sent)
            if not self._loop.time.charge(self.address) or sent < len(data):
                break
        if not self._backlog:
            self._backlog = None
            self.update_interest()
            self._end_output_if_done()

    def update_interest(self) -> None:
        if self.sock.fileno() != -1:
            reading = 0 if self._waiting else EVENT_READ
            self._loop.watch(self, reading | (EVENT_WRITE if self._backlog else 0))

    def _receive(self) -> bool:
        """Read some bytes. Returns whether there may be more."""
        try:
            data = self.sock.recv(READ_BYTES)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            self.drop()
        elif self._handler is not None:
            if self._codec is None and (text := _lone_text(data)) and _is_utf8(text):
                self._handler.received(text)
            elif self._codec is None and _is_empty_pong(data):
                self.awaiting_pong = False
            else:
                self._parse(data, self._handler)
        return len(data) == READ_BYTES

    def _parse(self, data: bytes, handler: SocketHandler) -> None:
        codec = self._codec or Protocol(Side.SERVER, max_size=handler.message_bytes, logger=_SILENT)
        codec.receive_data(data)
        self._unread = deque(cast("list[Frame]", codec.events_received()))
        if self._codec is None and sum(map(_plain_size, self._unread)) == len(data):
            # A pong and a move often come together. That leaves the codec nothing to remember.
            codec.parser.close()
        else:
            self._codec = codec

    def _hold_partial(self, size: int) -> None:
        if size != self._partial_bytes:
            self._loop.buffers.count(self, size - self._partial_bytes)
            self._partial_bytes = size

    def _take(self, frame: Frame) -> None:
        opcode = frame.opcode
        if opcode is _PONG:
            self.awaiting_pong = False
        elif self._handler and (opcode is _TEXT or opcode is _BINARY or opcode is _CONT):
            self._take_data(self._handler, frame)

    def _finish_reading(self, codec: Protocol) -> None:
        self._hold_partial(len(codec.reader.buffer) + len(self._fragments or b""))
        self._loop.buffers.keep_within_limits(self.address)
        # Pongs and closes. An empty one means that the codec is done with this socket.
        replies = codec.data_to_send()
        if any(replies):
            self.write(b"".join(replies))
        if not all(replies):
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
        if is_text and not _is_utf8(message):
            self.close(CloseCode.INVALID_DATA, "a text message must be UTF-8")
        else:
            handler.received(message)

    def _write(self, data: bytes) -> bool:
        """Returns whether nothing is left waiting."""
        if self._backlog is not None:
            self._backlog.append(data)
            return False
        sent = self._send_some(data)
        if sent == len(data) or self.sock.fileno() == -1:
            return True
        self._backlog = Backlog(self._loop.buffers, self, data, sent)
        self.update_interest()
        return False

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
        self._unread = self._fragments = None
        self._hold_partial(0)
        if self._codec is not None:
            # The codec and its parser refer to each other; this spares the collector the cycle.
            self._codec.parser.close()
            self._codec = None
        try:
            handler.closed()
        except Exception:
            log.exception("A socket's handler failed on closing")
