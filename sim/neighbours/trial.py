"""One nuisance against one new server, and the targets that the server must meet."""

import statistics
import subprocess
from typing import NamedTuple, NoReturn

import psutil
import trio

from realtime.client.errors import ClientError
from realtime.runtime.context import BUFFER_BYTES
from realtime.runtime.pool import MIB
from realtime.tabletop.limits import MEMORY_BYTES
from sim.findings import Findings, leaves
from sim.launching import python_command
from sim.neighbours.nuisances import UNDER_WAY
from sim.neighbours.people import NEWCOMER_ADDRESS, Newcomer, Players
from sim.network.tcp import TcpNetwork
from sim.server_process import ServerProcess

ADDED_WAIT_SECONDS = 0.05
ADDED_MEMORY_BYTES = BUFFER_BYTES + MEMORY_BYTES
QUIET_MOVES = 20
START_SECONDS = 120

WAIT_TARGET = "a neighbour adds under 50 ms to a move"
MEMORY_TARGET = "memory stays within the stated totals"
REFUSAL_TARGET = "nobody else is refused anything"


class Figures(NamedTuple):
    """A wait is added to the median of the same players' moves before the nuisance."""

    median_added_wait: float
    worst_added_wait: float
    newcomers_longest_wait: float
    peak_memory: int


class Trial:
    def __init__(self, name: str, server: ServerProcess, findings: Findings) -> None:
        self._name = name
        self._server = server
        self._findings = findings
        self._memory = psutil.Process(server.pid).memory_info
        self._peak = self._at_start = self._memory().rss

    async def run(self, seconds: float, seed: int) -> Figures:
        url = self._server.url
        async with trio.open_nursery() as nursery:
            players = Players(TcpNetwork(url, nursery), seed)
            newcomer = Newcomer(TcpNetwork(url, nursery, local_address=NEWCOMER_ADDRESS))
            await newcomer.sign_up()
            nursery.start_soon(players.play)
            nursery.start_soon(self._watch_memory)
            await _moves(players, QUIET_MOVES)
            quiet, players.waits = statistics.median(players.waits), []
            await self._disturb(newcomer, seconds)
            # One that is still on its way may be the slowest of all.
            await _moves(players, 1)
            nursery.cancel_scope.cancel()
        self._findings.moves += len(players.waits)
        added = [max(wait - quiet, 0) for wait in players.waits]
        figures = Figures(statistics.median(added), max(added), newcomer.longest_wait, self._peak)
        self._judge(figures)
        return figures

    async def _disturb(self, newcomer: Newcomer, seconds: float) -> None:
        command = python_command("sim.neighbours.nuisances", self._name, self._server.url)
        pipe = subprocess.PIPE
        process = await trio.lowlevel.open_process(
            command, stdin=pipe, stdout=pipe, start_new_session=True
        )
        assert process.stdin and process.stdout
        try:
            said = b""
            with trio.move_on_after(START_SECONDS):
                said = bytes(await process.stdout.receive_some())
            if said != UNDER_WAY:
                raise ClientError(f"The nuisance {self._name} did not get under way.")
            await trio.sleep(seconds / 2)
            try:
                await newcomer.visit()
            except* ClientError as refused:
                self._findings.violate(REFUSAL_TARGET, f"{self._name}: {next(leaves(refused))}")
            await trio.sleep(seconds / 2)
            if process.poll() is not None:
                raise ClientError(f"The nuisance {self._name} ended early.")
        finally:
            process.kill()
            with trio.CancelScope(shield=True):
                await process.wait()
                await process.stdin.aclose()
                await process.stdout.aclose()

    async def _watch_memory(self) -> NoReturn:
        while True:
            self._peak = max(self._peak, self._memory().rss)
            await trio.sleep(0.02)

    def _judge(self, figures: Figures) -> None:
        if figures.worst_added_wait >= ADDED_WAIT_SECONDS:
            detail = f"{self._name}: a move waited {figures.worst_added_wait * 1000:.0f} ms more."
            self._findings.violate(WAIT_TARGET, detail)
        if (grown := self._peak - self._at_start) > ADDED_MEMORY_BYTES:
            self._findings.violate(MEMORY_TARGET, f"{self._name}: it grew by {grown // MIB} MiB.")


async def _moves(players: Players, count: int) -> None:
    wanted = len(players.waits) + count
    while len(players.waits) < wanted:
        await trio.sleep(0.01)
