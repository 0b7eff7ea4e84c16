"""What the transport and the handlers pass to each other. The simulator fills these in too."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

import msgspec

encode_json = msgspec.json.Encoder().encode

# What decoding untrusted JSON can raise. A ValidationError is a DecodeError.
BAD_JSON = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class ServerMessage(msgspec.Struct, rename="camel", omit_defaults=True, gc=False):
    """The payload of a message to a socket. A subclass is also its entry in OpenAPI."""

    type: ClassVar[str]


class _Envelope(msgspec.Struct, gc=False):
    type: str
    payload: ServerMessage


def encode_message(message: ServerMessage) -> bytes:
    return encode_json(_Envelope(message.type, message))


@dataclass(slots=True)
class Request:
    """An HTTP request or a socket's opening. Header names are in lower case."""

    method: str
    path: str
    query: Mapping[str, str] = field(default_factory=dict, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes = field(default=b"", repr=False)
    # The caller as rate limits see it, after trusted proxies: an IPv4 address or an IPv6 /64.
    address: str = "127.0.0.1"
    # Where links should point, with no trailing slash.
    base_url: str = "http://localhost"
    # X-Forwarded-For names a caller beyond `address`, which is not a trusted proxy.
    relayed: bool = False


@dataclass(slots=True)
class Reply:
    status: int = 200
    body: bytes = b""
    content_type: str = "application/json"
    headers: Mapping[str, str] = field(default_factory=dict)
    # In place of `body`, for one that is too long to hold.
    chunks: AsyncGenerator[bytes, None] | None = None


class Connection(Protocol):
    """An open socket. Only the journal calls these, so that nothing leaves before its commit."""

    def send(self, text: bytes) -> None:
        """Send one text message. Never waits and never raises; does nothing once closed."""

    def close(self, code: int, reason: str) -> None: ...


class SocketHandler(Protocol):
    """The server's side of one socket. Each method is a synchronous command."""

    @property
    def message_bytes(self) -> int:
        """The size of the largest message that it takes."""

    def opened(self, connection: Connection) -> None: ...

    def received(self, message: bytes) -> None:
        """Handle one whole message, which may be anything, even invalid UTF-8."""

    def closed(self) -> None:
        """Called once, whichever side closed."""
