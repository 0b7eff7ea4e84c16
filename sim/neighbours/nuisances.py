"""The worst that one address can do within the limits. Run as a module, it does one of them.

Each function returns once its nuisance is under way.
"""

import itertools
import json
import os
import re
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio
from websockets.frames import Frame, Opcode

from realtime.client.errors import ClientError, Refused
from realtime.client.session import Session
from realtime.runtime.pool import KIB, MIB
from sim.neighbours import bodies
from sim.neighbours.neighbour import CONNECTIONS, Neighbour, drain, frame

UNDER_WAY = b"under way\n"
_BAD_TYPE = b"`type`"


async def pings(neighbour: Neighbour) -> None:
    """1,000 sockets send 900 PINGs at a time."""
    guests = await neighbour.guests(50)
    sockets = [await neighbour.table_socket(guest) for guest in guests * 20]
    for socket in sockets:
        neighbour.once(socket.send_all, frame({"type": "PING"}) * 900)


async def empty_frames(neighbour: Neighbour) -> None:
    """100 relay sockets send the smallest frames that there are."""
    flood = Frame(Opcode.PING, b"").serialize(mask=True) * 10_000
    for number in range(100):
        neighbour.keep((await neighbour.relay_socket(number, 0)).send_all, flood)


async def patches(neighbour: Neighbour) -> None:
    """100 relay sockets in two lobbies send 13 kB patches."""
    sockets = [await neighbour.relay_socket(number % 2, number) for number in range(100)]
    changes = b"".join(frame(bodies.patch_of_keys("p", 1600, value)) for value in (1, 2))
    for socket in sockets:
        neighbour.keep(socket.send_all, changes)


async def large_patches(neighbour: Neighbour) -> None:
    """Sockets send 8 MB patches to a lobby of twelve, and 50 more stop a byte short of the end."""
    patch, other = (frame(bodies.patch_of_bytes(8_000_000, letter)) for letter in "xy")

    async def send(lobby: int, player: int, data: bytes) -> None:
        await (await neighbour.relay_socket(lobby, player)).send_all(data)

    sockets = [await neighbour.relay_socket(0, number) for number in range(12)]
    for socket in sockets[:2]:
        neighbour.keep(socket.send_all, patch + other)
    await trio.sleep(2)
    for number in range(50):
        neighbour.once(send, 1, number, patch[:-1])


async def unread_syncs(neighbour: Neighbour) -> None:
    """90 relay sockets ask for syncs of large tables, and read nothing."""

    async def ask(lobby: int, player: int) -> None:
        async with await neighbour.relay_socket(lobby, player, reading=False) as socket:
            while True:
                await socket.send_all(frame({"type": "sync"}))
                await trio.sleep(0.1)

    for lobby in range(2):
        owner = await neighbour.relay_socket(lobby, 0)
        await owner.send_all(frame(bodies.patch_of_bytes(MIB - 8 * KIB)))
    await trio.sleep(1)
    for number in range(90):
        neighbour.keep(ask, number % 2, number + 1)


async def full_lobbies(neighbour: Neighbour) -> None:
    """Up to 100 lobbies are filled with the largest patches allowed, until no room is left."""
    sockets = [await neighbour.relay_socket(number, 0, reading=False) for number in range(100)]

    async def send(socket: trio.SocketStream, patches: list[bodies.Json]) -> bool:
        """Says whether all were taken. The answer to a bad message marks the end."""
        await socket.send_all(b"".join(map(frame, [*patches, {"type": "the end"}])))
        heard = b""
        while _BAD_TYPE not in heard and (more := await socket.receive_some()):
            heard += more
        return heard.count(b'"error"') == 1

    for socket in sockets:
        if not await send(socket, [bodies.patch_of_keys(name, 6900) for name in "abcdefgh"]):
            break
    if socket is sockets[0]:
        raise ClientError("The first lobby refused its patches, so nothing was filled.")
    for number, keys in enumerate([2**power for power in range(13, -1, -1)] * 2):
        await send(sockets[-1], [bodies.patch_of_keys(f"rest{number}", keys)])
    for socket in sockets:
        neighbour.once(drain, socket)


async def provisioning(neighbour: Neighbour) -> None:
    """A minute's worth of the largest lobbies are ordered at once."""
    body = json.dumps(bodies.largest_lobby()).encode()
    for path in ["/v1/lobbies", "/v1/lobbies/validate", "/v1/drafts"] * 10:
        neighbour.once(neighbour.network.request, "POST", path, {}, body)


async def lobby_lists(neighbour: Neighbour) -> None:
    """500 callers ask for a list of 500 tables."""
    guests = await neighbour.guests(5)
    for guest in guests * 100:
        await guest.post("/api/games/spades/tables")
    for guest in guests * 100:
        neighbour.keep(neighbour.network.request, "GET", "/api/lobby/tables", guest.headers, b"")


async def sign_ups(neighbour: Neighbour) -> None:
    """300 sign-ups and 300 sign-ins come at once."""
    for number, route in itertools.product(range(300), ("register", "login")):
        neighbour.once(neighbour.anybody.post, f"/api/auth/{route}", bodies.account(f"n{number}"))


async def empty_tables(neighbour: Neighbour) -> None:
    """Empty poker tables are made without end, while 500 sockets watch the list."""
    guests, numbers = await neighbour.guests(100), itertools.count()
    for guest in guests * 5:
        watch = frame({"type": "JOIN_LOBBY", "payload": {"gameType": "all"}})
        await (await neighbour.table_socket(guest)).send_all(watch)

    async def create(guest: Session) -> None:
        await guest.post("/api/games/poker/tables", bodies.poker_table(f"t{next(numbers)}"))

    for guest in guests:
        neighbour.keep(create, guest)


async def bot_tables(neighbour: Neighbour) -> None:
    """30 guests fill 330 poker tables with agents, and read their history."""

    async def host(guest: Session, table_id: str) -> None:
        await guest.post("/api/games/poker/tables", bodies.poker_table(table_id))
        with suppress(Refused):
            for _ in range(bodies.AGENTS_PER_TABLE):
                await guest.post(f"/api/tables/{table_id}/add-bot")
        # Agents deal only while somebody watches.
        await neighbour.table_socket(guest, f"&tableId={table_id}")
        neighbour.keep(guest.get, f"/api/tables/{table_id}/hands")

    async with trio.open_nursery() as hosts:
        for number, guest in enumerate(await neighbour.guests(30) * 11):
            hosts.start_soon(host, guest, f"t{number}")


async def searching_bots(neighbour: Neighbour) -> None:
    """Games of Spades start without end, with the bots that search."""

    async def start(guest: Session) -> None:
        path = f"/api/tables/{(await guest.post('/api/tables'))['tableId']}"
        await guest.post(f"{path}/change-seat", {"seat": "south"})
        for seat in ("north", "east", "west"):
            await guest.post(f"{path}/add-bot", {"seat": seat, "level": "strong"})

    guests = await neighbour.guests(50)
    await start(guests[0])
    for guest in guests:
        neighbour.keep(start, guest)


async def chat(neighbour: Neighbour) -> None:
    """100 hosts, with ten sockets each, say all that they may and keep replaying it."""
    for guest in await neighbour.guests(100):
        about = {"tableId": (await guest.post("/api/games/spades/tables"))["tableId"]}
        join = frame({"type": "JOIN", "payload": about | {"batch": True, "since": 0}})
        say = frame({"type": "CHAT", "payload": about | {"text": "x" + "\x01" * 499}})
        sockets = [await neighbour.table_socket(guest) for _ in range(10)]
        for socket in sockets[1:]:
            await socket.send_all(join)
        neighbour.once(_later, sockets[0], say * 100 + join * 1000)


async def connections(neighbour: Neighbour) -> None:
    """900 connections at a time open, ask for the page, and close."""

    async def visit() -> None:
        async with await neighbour.dial() as stream:
            await stream.send_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            await stream.receive_some()

    for _ in range(CONNECTIONS):
        neighbour.keep(visit)


async def every_route(neighbour: Neighbour) -> None:
    """Every route that the API lists is called at once, those with a body at its largest."""
    [guest] = await neighbour.guests(1)
    await guest.post("/api/games/poker/tables", bodies.poker_table("mine"))
    body = json.dumps({"username": "\ufdfa" * 2000, "x": [[]] * 12 * KIB}).encode()
    for template, methods in (await guest.get("/openapi.json"))["paths"].items():
        path = re.sub(r"{.*?}", "mine", template) + "?username=g"
        for method in methods if not re.search("logout|terminate", path) else ():
            sent = body if method == "post" else b""
            for _ in range(5):
                neighbour.keep(neighbour.network.request, method.upper(), path, guest.headers, sent)
    for path in ("/openapi.json", "/llms.txt", "/app/vendor/preact.js") * 20:
        neighbour.keep(neighbour.network.request, "GET", path, {}, b"")


async def _later(socket: trio.SocketStream, data: bytes) -> None:
    await trio.sleep(2)
    await socket.send_all(data)


NUISANCES: dict[str, Callable[[Neighbour], Awaitable[None]]] = {
    nuisance.__name__.replace("_", "-"): nuisance
    for nuisance in (
        *(pings, empty_frames, chat, connections, every_route, sign_ups),
        *(lobby_lists, empty_tables, bot_tables, searching_bots),
        *(patches, large_patches, unread_syncs, full_lobbies, provisioning),
    )
}


async def _make_nuisance(name: str, url: str) -> None:
    async def end_with_parent() -> None:
        await trio.lowlevel.wait_readable(sys.stdin.fileno())
        os._exit(0)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(end_with_parent)
        await NUISANCES[name](Neighbour(url, nursery))
        os.write(sys.stdout.fileno(), UNDER_WAY)


if __name__ == "__main__":
    # A real neighbour has a machine of its own, so this one must not take the server's.
    os.nice(10)
    trio.run(_make_nuisance, sys.argv[1], sys.argv[2])
