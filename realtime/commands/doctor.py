"""`tableside doctor`: check a live deployment from outside. It signs nobody in."""

import ssl
import time
from collections.abc import Callable
from ipaddress import ip_network

import click
import httpx
import msgspec
from websockets.exceptions import ConnectionClosedOK, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from realtime.api.native.connection import PATH, Caller
from realtime.commands.options import Amount, SiteUrl
from realtime.runtime.refusal import OperatorError
from realtime.tabletop.limits import BODY_BYTES
from realtime.transport.requests import limit_key, parse_address, parse_hop
from realtime.transport.socket_loop import PING_SECONDS

TIMEOUT_SECONDS = 15.0
# Reserved for documentation, so no real caller has it.
FORGED_ADDRESS = "203.0.113.77"
FORGED = {"X-Forwarded-For": FORGED_ADDRESS}


class Problem(Exception):
    """What is wrong, and what to do about it."""


class Examination:
    """Each check returns what it found to be right, or raises a `Problem`."""

    def __init__(self, url: str, http: httpx.Client, tls: ssl.SSLContext) -> None:
        self._url, self._http = httpx.URL(url), http
        self._tls = tls if self._url.scheme == "https" else None
        reply = self._get(PATH)
        self._caller = _read_caller(reply.content)
        local = reply.extensions["network_stream"].get_extra_info("client_addr")
        self._own_address = limit_key(parse_address(local[0]))

    def encryption(self) -> str:
        if self._tls:
            return "The certificate is valid."
        if ip_network(self._own_address).is_loopback:
            return "There is no TLS, but this address is on this machine."
        raise Problem("Passwords and cards travel as plain text. Put a proxy with TLS in front.")

    def links(self) -> str:
        start = self._caller.links_start_with
        if httpx.URL(start).copy_with(path="/") != self._url.copy_with(path="/"):
            raise Problem(
                f"Links start with {start}. If players open {self._url}, set APP_URL to it."
            )
        return f"Links start with {start}."

    def addresses(self) -> str:
        seen, forwarded = self._caller.address, self._caller.first_forwarded
        shared = f"All players count as {seen}, and share its limits."
        if forwarded and _limit_key_of(forwarded) != seen:
            raise Problem(f"{shared} Add that proxy's network to TRUSTED_PROXIES.")
        # Tableside has no TLS of its own, and a caller from the internet has no private address.
        may_be_ours = seen == self._own_address or ip_network(seen).is_global
        if (self._tls and not forwarded) or not may_be_ours:
            raise Problem(f"{shared} Have the outermost proxy set X-Forwarded-For.")
        return f"The server sees you as {seen}."

    def forgery(self) -> str:
        _refuse_forgery(_read_caller(self._get(PATH, FORGED).content))
        return "A forged X-Forwarded-For is not believed."

    def bodies(self) -> str:
        reply = self._http.post("/v1/lobbies/validate", content=b" " * BODY_BYTES)
        if reply.status_code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
            raise Problem("Large tabletop packs are refused. Have the proxy allow bodies of 2 MiB.")
        if reply.is_server_error:
            raise Problem(f"A body of 2 MiB got the status {reply.status_code}.")
        return "A body of 2 MiB gets through."

    def sockets(self) -> str:
        with self._open_socket() as socket:
            caller = _read_caller(socket.recv(TIMEOUT_SECONDS, decode=False))
            if not _is_heard(socket):
                raise Problem("A socket opens, but what is sent on it does not arrive.")
        _refuse_forgery(caller)
        if caller.address != self._caller.address:
            raise Problem(
                f"A socket counts as {caller.address}, and a request as {self._caller.address}. "
                "Have the proxy set X-Forwarded-For on both."
            )
        return "A WebSocket carries messages both ways."

    def idle_sockets(self, seconds: float) -> str:
        with self._open_socket() as socket:
            began = time.monotonic()
            socket.recv(TIMEOUT_SECONDS)
            try:
                socket.recv(seconds)
            except TimeoutError:
                if _is_heard(socket):
                    return f"A socket stays open through {seconds:g} quiet seconds."
            except WebSocketException:
                pass
            raise Problem(
                f"A quiet socket was lost after {time.monotonic() - began:.0f} s. "
                f"Have the proxy let it idle for over {PING_SECONDS} s."
            )

    def _get(self, path: str, headers: dict[str, str] | None = None) -> httpx.Response:
        reply = self._http.get(path, headers=headers)
        if reply.has_redirect_location:
            target = reply.headers["location"].removesuffix(path)
            raise Problem(f"It redirects to {target!r}. Check that address instead.")
        if reply.is_server_error:
            raise Problem(f"It answers {reply.status_code}: the server is down, or standing by.")
        return reply

    def _open_socket(self) -> ClientConnection:
        try:
            return connect(
                str(self._url.copy_with(scheme="wss" if self._tls else "ws", path=PATH)),
                ssl=self._tls,
                additional_headers=FORGED,
                proxy=None,
                open_timeout=TIMEOUT_SECONDS,
                # Our own pings would keep a socket open that a browser would lose.
                ping_interval=None,
            )
        except InvalidStatus as error:
            raise Problem(
                f"A WebSocket got the status {error.response.status_code}, so nobody can play. "
                "Have the proxy pass the Upgrade and Connection headers."
            ) from None


def _read_caller(body: bytes) -> Caller:
    try:
        caller = msgspec.json.decode(body, type=Caller)
        ip_network(caller.address)
        httpx.URL(caller.links_start_with)
    except (msgspec.DecodeError, ValueError, httpx.InvalidURL):
        raise Problem("What answers is not Tableside 0.2 or later.") from None
    return caller


def _limit_key_of(hop: str) -> str:
    try:
        return limit_key(parse_hop(hop))
    except ValueError:
        raise Problem(f"The proxy puts {hop!r} in X-Forwarded-For, which is no address.") from None


def _refuse_forgery(caller: Caller) -> None:
    if caller.address == FORGED_ADDRESS:
        raise Problem(
            "A forged X-Forwarded-For is believed, so a caller can dodge limits and bans. Have "
            "the proxy set that header, and name only proxies in TRUSTED_PROXIES. If this "
            "machine is one of them, check from another."
        )


def _is_heard(socket: ClientConnection) -> bool:
    try:
        socket.send("hello")
        socket.recv(TIMEOUT_SECONDS)
    except ConnectionClosedOK as closed:
        return closed.rcvd is not None and closed.rcvd.reason == "heard"
    except (WebSocketException, TimeoutError):
        pass
    return False


def _passes(name: str, check: Callable[[], str]) -> bool:
    try:
        verdict, text = "ok", check()
    except Problem as problem:
        verdict, text = "FAILED", str(problem)
    except (httpx.HTTPError, WebSocketException, OSError) as error:
        verdict, text = "FAILED", f"The connection failed: {_reason(error)}."
    click.echo(f"{verdict:<7} {name:<13} {text}")
    return verdict == "ok"


def _reason(error: Exception) -> str:
    return str(error).removesuffix(".") or type(error).__name__


@click.command(context_settings={"show_default": True})
@click.argument("url", type=SiteUrl())
@click.option(
    "--idle",
    "idle_seconds",
    metavar="SECONDS",
    type=Amount(0, 3600),
    default=PING_SECONDS + 5,
    help="How long to leave a socket quiet. 0 skips that check.",
)
def doctor(url: str, idle_seconds: float) -> None:
    """Check a deployment from outside: TLS, links, forwarded addresses and sockets."""
    tls = ssl.create_default_context()
    try:
        with httpx.Client(
            base_url=url, verify=tls, trust_env=False, timeout=TIMEOUT_SECONDS
        ) as http:
            exam = Examination(url, http, tls)
            checks = {
                "encryption": exam.encryption,
                "links": exam.links,
                "addresses": exam.addresses,
                "forgery": exam.forgery,
                "bodies": exam.bodies,
                "sockets": exam.sockets,
            }
            passed = {name: _passes(name, check) for name, check in checks.items()}
            if idle_seconds and passed["sockets"]:
                passed["idle"] = _passes("idle sockets", lambda: exam.idle_sockets(idle_seconds))
    except (Problem, httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise OperatorError(f"Cannot check {url}: {_reason(error)}.") from None
    if not all(passed.values()):
        raise click.exceptions.Exit(1)
