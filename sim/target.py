"""The server under test: one that we start, or one at an address."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import trio

from realtime.client.errors import ClientError, Refused
from realtime.client.retrying import FIRST_WAIT_SECONDS
from realtime.client.session import Session
from realtime.runtime.open_files import raise_open_file_limit
from realtime.runtime.refusal import OperatorError
from sim.findings import Findings
from sim.invariants.secrecy import Json
from sim.network.tcp import TcpNetwork
from sim.options import Shared
from sim.scripts import Repertoire
from sim.server_process import ServerProcess

HAND_PAUSE_SECONDS = 0.05
# Descriptors beside the bots' sockets.
SPARE_DESCRIPTORS = 150

NO_STATUS_NOTE = "The server's own figures are left out. Give --admin-token to have them."


@dataclass(frozen=True)
class Target:
    url: str
    admin_token: str | None
    process: ServerProcess | None


@contextmanager
def open_target(shared: Shared, findings: Findings) -> Iterator[Target]:
    """A crash of our own server, or an error in its log, is one of the run's errors too."""
    if shared.url is not None:
        yield Target(shared.url, shared.admin_token, None)
        return
    with ServerProcess(server_arguments(shared)) as process:
        yield Target(process.url, process.admin_token, process)
        if status := process.stop():
            findings.error(f"The server did not stop cleanly: its exit status was {status}.")
        note_problems(process, findings)


def server_arguments(shared: Shared) -> list[str]:
    games = [f"--game={file}" for file in shared.games.files]
    return ["--no-rate-limits", "--hand-pause", str(HAND_PAUSE_SECONDS), *games]


def note_problems(process: ServerProcess, findings: Findings) -> None:
    for crash in process.crashes:
        findings.error(crash)
    for line in process.logged_errors():
        findings.error(f"The server logged: {line}")


def require_descriptors(sockets: int, remedy: str = "") -> None:
    """Raise this process's limit, which its children inherit, or say how to."""
    needed = sockets + SPARE_DESCRIPTORS
    if (limit := raise_open_file_limit()) < needed:
        raise OperatorError(
            f"This needs {needed:,} open files in one process, and the hard limit is {limit:,}. "
            f"Raise it (as root: ulimit -Hn {needed}; for good: /etc/security/limits.conf)"
            f"{remedy}."
        )


@asynccontextmanager
async def open_network(url: str, connections: int = 32) -> AsyncIterator[TcpNetwork]:
    async with trio.open_nursery() as nursery:
        network = TcpNetwork(url, nursery, connections)
        try:
            yield network
        finally:
            await network.aclose()
        nursery.cancel_scope.cancel()


class Operator:
    """Reads the server's status, where we have its token."""

    def __init__(self, target: Target, network: TcpNetwork) -> None:
        headers = {"authorization": f"Bearer {target.admin_token}"}
        self._url = target.url
        self._network = network
        # One more try, since a connection that we have kept may be to a server that was killed.
        session = Session(network, headers, patience=FIRST_WAIT_SECONDS)
        self._session = session if target.admin_token else None

    async def check_server(self, games: Repertoire) -> None:
        """Fail at once, and once only, if the run cannot work."""
        try:
            listed = await Session(self._network, patience=0).get("/api/games")
            offered = [game["name"] for game in listed["games"]]
        except Refused as refusal:
            raise ClientError(f"{self._url} does not list its games: {refusal}") from None
        except (KeyError, TypeError):
            raise ClientError(f"{self._url} is not a Tableside server.") from None
        for script in games.scripts:
            if script.name not in offered:
                raise ClientError(f"The server does not offer {script.name}. Start it with --game.")
        try:
            await self.status()
        except Refused as refusal:
            raise ClientError(f"The server did not take --admin-token: {refusal}") from None

    async def status(self, *, chips: bool = False) -> Json | None:
        if self._session is None:
            return None
        status: Json = await self._session.get(f"/api/admin/status?chips={str(chips).lower()}")
        return status
