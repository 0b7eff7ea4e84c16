"""Everybody but the neighbour: four people at a table, and a newcomer from a third address."""

import json
from collections.abc import Awaitable
from random import Random
from typing import Any, NoReturn, TypeVar

import trio

from realtime.client.errors import ClientError
from realtime.client.session import Session
from realtime.games.actions import random_action
from sim.neighbours import bodies
from sim.network import Link, Network

Result = TypeVar("Result")

NEWCOMER_ADDRESS = "127.0.0.3"
SECONDS_BETWEEN_MOVES = 0.04
PATIENCE_SECONDS = 30.0


class _Socket:
    link: Link

    def __init__(self) -> None:
        self._heard, self._unread = trio.open_memory_channel[bytes](float("inf"))

    def opened(self, link: Link) -> None:
        self.link = link

    def received(self, text: bytes) -> None:
        self._heard.send_nowait(text)

    def send(self, message: bodies.Json) -> None:
        self.link.send(json.dumps(message).encode())

    async def next(self, *types: str) -> Any:
        """The next message of one of these types. An error from the server is raised."""
        with trio.move_on_after(PATIENCE_SECONDS):
            async for text in self._unread:
                if (message := json.loads(text))["type"].lower() == "error":
                    raise ClientError(f"A message was refused: {text.decode()}")
                if message["type"] in types:
                    return message
        raise ClientError(f"No {types[0]} came within {PATIENCE_SECONDS:.0f} s.")


class Players:
    """They play Spades without end. `waits` gets the time from each move until its update."""

    def __init__(self, network: Network, seed: int) -> None:
        self._network = network
        self._rng = Random(seed)
        self.waits: list[float] = []

    async def play(self) -> NoReturn:
        people = [await Session.guest(self._network, patience=0) for _ in range(4)]
        while True:
            table_id = (await people[0].post("/api/games/spades/tables"))["tableId"]
            for person, seat in zip(people[1:], ("east", "south", "west"), strict=True):
                await person.post(f"/api/tables/{table_id}/sit", {"seat": seat})
            sockets = [_Socket() for _ in people]
            async with trio.open_nursery() as nursery:
                for person, socket in zip(people, sockets, strict=True):
                    path = f"/?tableId={table_id}"
                    nursery.start_soon(self._network.talk, path, person.headers, socket)
                await self._play_game(table_id, sockets)
                nursery.cancel_scope.cancel()

    async def _play_game(self, table_id: str, sockets: list[_Socket]) -> None:
        latest = {socket: (await socket.next("SNAPSHOT"))["payload"] for socket in sockets}
        while mover := next((socket for socket in sockets if latest[socket].get("prompt")), None):
            await trio.sleep(SECONDS_BETWEEN_MOVES)
            prompt, seq = latest[mover]["prompt"], max(each["seq"] for each in latest.values())
            action = random_action(prompt["legal"], self._rng)
            move = {"tableId": table_id, "turn": prompt["turn"], "action": action}
            sent = trio.current_time()
            mover.send({"type": "ACT", "payload": move})
            for socket in sockets:
                while latest[socket]["seq"] <= seq:
                    latest[socket] = (await socket.next("UPDATE"))["payload"]
            self.waits.append(trio.current_time() - sent)


class Newcomer:
    """Asks once for each kind of thing that the neighbour might have used up."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._anybody = Session(network, patience=0)
        self.longest_wait = 0.0

    async def sign_up(self) -> None:
        await self._anybody.post("/api/auth/register", bodies.account("newcomer"))

    async def visit(self) -> None:
        """Raises `ClientError` if anything is refused."""
        await self._timed(self._anybody.post("/api/auth/login", bodies.account("newcomer")))
        guest = await self._timed(Session.guest(self._network, patience=0))
        await self._timed(guest.get("/api/lobby/tables"))
        await self._timed(guest.post("/api/games/poker/tables", bodies.poker_table("newcomer")))
        await self._timed(guest.post("/api/tables/newcomer/add-bot"))
        made = await self._timed(guest.post("/v1/lobbies", bodies.lobby(4, 52, 60)))
        socket = _Socket()
        async with trio.open_nursery() as nursery:
            path = f"/ws?lobby={made['lobby']}&player=newcomer"
            nursery.start_soon(self._network.talk, path, {}, socket)
            await self._timed(socket.next("sync"))
            socket.send(bodies.patch_of_keys("new", 100))
            socket.send({"type": "sync"})
            await self._timed(socket.next("sync"))
            nursery.cancel_scope.cancel()

    async def _timed(self, step: Awaitable[Result]) -> Result:
        started = trio.current_time()
        result = await step
        self.longest_wait = max(self.longest_wait, trio.current_time() - started)
        return result
