"""From a request's head to a `Request`: who is calling, and at what address."""

import re
from collections.abc import Mapping
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any
from urllib.parse import parse_qsl, unquote

import h11

from realtime.config import Config
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.transport.http1 import WEBSOCKET_VERSION

Address = IPv4Address | IPv6Address

# Links are made from it, so it may hold nothing but a host and a port.
_HOST = re.compile(r"(([\w-]{1,63}\.)*[\w-]{1,63}\.?|\[[0-9a-f:.]+\])(:\d{1,5})?", re.A | re.I)
_ABSOLUTE_TARGET = re.compile(r"https?://(?P<host>[^/]*)(?P<path>.*)", re.I)
_FORWARDED_FOR = re.compile(rb"\r\nx-forwarded-for:([^\r]*)", re.I)
# Some proxies add the caller's port, and then put an IPv6 address in brackets.
_HOP_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


def parse_query(query: str) -> dict[str, str]:
    return dict(parse_qsl(query, keep_blank_values=True))


def parse_address(text: str) -> Address:
    address = ip_address(text.strip())
    return getattr(address, "ipv4_mapped", None) or address


def parse_hop(text: str) -> Address:
    """One entry of X-Forwarded-For."""
    with_port = _HOP_WITH_PORT.fullmatch(text.strip())
    return parse_address(with_port[1] or with_port[2] if with_port else text)


def is_trusted(address: Address, config: Config) -> bool:
    return any(address in network for network in config.trusted_proxies)


def limit_key(address: Address) -> str:
    """One IPv6 subscriber has a whole /64."""
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def upgrade_scope(data: bytes) -> dict[str, Any] | None:
    """What an ASGI scope would say, if `data` is exactly one request to open a WebSocket."""
    if not data.startswith(b"GET ") or b"\r\nupgrade: websocket\r\n" not in data.lower():
        return None
    parser = h11.Connection(h11.SERVER)
    parser.receive_data(data)
    try:
        head = parser.next_event()
    except h11.RemoteProtocolError:
        return None
    if not isinstance(head, h11.Request) or parser.trailing_data[0]:
        return None
    path, _, query = head.target.partition(b"?")
    return {
        "http_version": head.http_version.decode(),
        "raw_path": path,
        "query_string": query,
        "headers": list(head.headers),
    }


def request_from(scope: Mapping[str, Any], config: Config) -> Request:
    headers: dict[str, str] = {}
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    address = parse_address(scope["client"][0])
    scheme, host = "http", headers.get("host", "localhost")
    chain = headers.get("x-forwarded-for", "")
    if is_trusted(address, config):
        address = _forwarded_address(chain, address, config)
        if headers.get("x-forwarded-proto", "").split(",")[0].strip().lower() == "https":
            scheme = "https"
    method, path = scope.get("method", "GET"), scope["raw_path"].decode()
    # The target's host counts in place of the header's (RFC 9112, 3.2.2).
    if absolute := _ABSOLUTE_TARGET.fullmatch(path):
        host, path = absolute["host"], absolute["path"] or "/"
    if not _HOST.fullmatch(host):
        raise Refusal(400, "INVALID_HOST", "The Host header is not a host name or address.")
    if not path.startswith("/") and (method, path) != ("OPTIONS", "*"):
        raise Refusal(400, "INVALID_PATH", "The request's target must be a path, starting with /.")
    _check_framing(headers)
    return Request(
        method,
        unquote(path),
        parse_query(scope["query_string"].decode("latin-1")),
        headers,
        address=limit_key(address),
        base_url=config.public_url or f"{scheme}://{host}",
        relayed=bool(chain) and not _starts_at(chain, address),
    )


def caller_behind(proxy: Address, data: bytes, config: Config) -> str:
    """Whom a proxy's request is from, at a glance, so that the parsing is charged to them too."""
    chain = b",".join(_FORWARDED_FOR.findall(data.partition(b"\r\n\r\n")[0]))
    return limit_key(_forwarded_address(chain.decode("latin-1"), proxy, config))


def _check_framing(headers: Mapping[str, str]) -> None:
    # A proxy may have believed the other one, and then sees a different next request.
    if "content-length" in headers and "transfer-encoding" in headers:
        raise Refusal(400, "INVALID_LENGTH", "Send Content-Length or Transfer-Encoding, not both.")
    if headers.get("sec-websocket-version", WEBSOCKET_VERSION) != WEBSOCKET_VERSION:
        raise Refusal(
            426,
            "BAD_HANDSHAKE",
            f"This server speaks version {WEBSOCKET_VERSION} of WebSocket.",
            headers={"Sec-WebSocket-Version": WEBSOCKET_VERSION, "Upgrade": "websocket"},
        )


def _forwarded_address(chain: str, proxy: Address, config: Config) -> Address:
    """The nearest hop that is not one of our proxies. What comes before it is the caller's word."""
    address = proxy
    for hop in reversed(chain.split(",")):
        try:
            address = parse_hop(hop)
        except ValueError:
            break
        if not is_trusted(address, config):
            break
    return address


def _starts_at(chain: str, address: Address) -> bool:
    try:
        return parse_hop(chain.partition(",")[0]) == address
    except ValueError:
        return False
