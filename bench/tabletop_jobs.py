"""The largest jobs that a tabletop can give the server. Each returns when it began and ended."""

import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx
from websockets.sync.client import ClientConnection, connect

from realtime.tabletop import limits

# A job's last writes to disk can come after its answer.
AFTERMATH_SECONDS = 0.1

Span = tuple[float, float]


@cache
def largest_request(ref_length: int) -> bytes:
    """At every cap: 8 packs of 500 cards, 100 placements and 200 snap points."""
    rng = random.Random(ref_length)
    packs, placements = [], list[dict[str, Any]]()
    for number in range(limits.PACKS):
        shared = number >= 4
        slot = f"extra{number}" if shared else "deck"
        cards = [
            {"code": f"c{index}", "face": f"https://{rng.randbytes(ref_length // 2).hex()}"}
            for index in range(limits.CARDS_PER_PACK)
        ]
        back = f"https://{rng.randbytes(ref_length // 2).hex()}"
        name = f"pack{number}"
        packs.append(
            {
                "tbpp": 1,
                "id": name,
                "name": name,
                "scope": "table" if shared else "player",
                "decks": [{"slot": slot, "name": slot, "back": back, "cards": cards}],
                "pieces": [{"kind": "counter", "name": "Life", "position": [1, 1]}],
            }
        )
        where = {"pack": name, "seat": number % 4, "position": [number, 0]}
        order = [card["code"] for card in reversed(cards)]
        placements.append({"kind": "deck", "slot": slot, "order": order, **where})
    while len(placements) < limits.PLACEMENTS:
        name = f"pack{len(placements) % limits.PACKS}"
        placements.append({"kind": "piece", "pack": name, "piece": 0, "seat": 0})
    snaps = [{"position": [index % 20, index // 20]} for index in range(limits.SNAP_POINTS)]
    body = {"version": 1, "layout": "party-4p", "packs": packs, "placements": placements}
    return json.dumps(body | {"snapPoints": snaps}).encode()


# With refs of this length, the body and the composed table are both near their caps in bytes.
LONG_REFS = 454


@cache
def client() -> httpx.Client:
    return httpx.Client(timeout=60, trust_env=False)


@contextmanager
def open_socket(url: str, lobby: str, player: str) -> Iterator[ClientConnection]:
    address = f"ws{url.removeprefix('http')}/ws?lobby={lobby}&player={player}"
    with connect(
        address, max_size=None, compression=None, ping_interval=None, proxy=None
    ) as socket:
        socket.recv()
        yield socket


def provision(url: str, ref_length: int) -> str:
    response = client().post(f"{url}/v1/lobbies", content=largest_request(ref_length))
    return str(response.raise_for_status().json()["lobby"])


def timed(job: Callable[[], object]) -> Span:
    started = time.monotonic()
    job()
    time.sleep(AFTERMATH_SECONDS)
    return started, time.monotonic()


def usual_refs(url: str) -> Span:
    largest_request(60), client()
    return timed(lambda: provision(url, 60))


def longest_refs(url: str) -> Span:
    largest_request(LONG_REFS)
    return timed(lambda: provision(url, LONG_REFS))


def first_join_and_syncs(url: str) -> Span:
    lobby = provision(url, LONG_REFS)
    time.sleep(AFTERMATH_SECONDS)

    def join() -> None:
        with open_socket(url, lobby, "asker") as socket:
            for _ in range(1000):
                socket.send('{"type":"sync"}')
            socket.recv()

    return timed(join)


def largest_patch(url: str) -> Span:
    cards = [{"id": f"c{index}", "faceImageUrl": f"{index:01800}"} for index in range(500)]
    deck = {"id": "huge", "cards": cards}
    message = json.dumps({"type": "update", "value": {"decks": {"huge": deck}}})
    lobby = f"patch-{time.monotonic_ns()}"
    with open_socket(url, lobby, "sender") as sender, open_socket(url, lobby, "other") as other:

        def relay() -> None:
            sender.send(message)
            other.recv()

        return timed(relay)


JOBS = {
    "largest request, 70-byte refs": usual_refs,
    "largest request, 2 MiB": longest_refs,
    "join a cold 4 MiB table, ask for 1,000 syncs": first_join_and_syncs,
    "a patch that makes a 1 MB deck": largest_patch,
}
