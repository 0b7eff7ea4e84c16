"""Requests and clients for the tabletop's tests."""

import copy
import json

import trio.testing

BACK = "gen:std52/back"


def deck(slot="deck", codes="abc", **fields):
    cards = [{"code": code, "face": f"https://art.example/{code}.png"} for code in codes]
    return {"slot": slot, "name": slot.title(), "back": BACK, "cards": cards, **fields}


def pack(id, *decks, scope="player", **fields):
    return {"tbpp": 1, "id": id, "name": id.title(), "scope": scope, "decks": [*decks], **fields}


def piece(kind="token", name="Coin", position=(1, 2), **fields):
    return {"kind": kind, "name": name, "position": list(position), **fields}


def overlay():
    return {"imageUrl": "https://art.example/board.png", "ratio": 1.5, "scale": 9}


def duel(*more_packs, red=None, **fields):
    packs = [red or pack("red", deck()), pack("blue", deck()), *more_packs]
    return {"version": 1, "layout": "duel-2p", "packs": packs, **fields}


def merged(target, patch):
    """RFC 7386, written apart from the server's."""
    if not isinstance(patch, dict):
        return copy.deepcopy(patch)
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def claim_patches(state, seat, player):
    """The two patches with which the stock client takes a seat."""
    first, second = {}, {"players": {f"seat{seat}": None, player: {"seat": seat, "tray": {}}}}
    for name in ("decks", "pieces", "cards"):
        for old, entity in state.get(name, {}).items():
            if f":seat{seat}:" in old:
                new = old.replace(f":seat{seat}:", f":{player}:")
                renamed = {**entity, "id": new} if "id" in entity else entity
                (second if first else first).setdefault(name, {}).update({old: None, new: renamed})
    return first, second


def update(patch):
    return {"type": "update", "playerId": "anybody", "timestamp": 7, "value": patch}


class Player:
    """Keeps a copy of the table as the stock client does. It reads only when told to."""

    def __init__(self, server, lobby, id):
        self.server, self.lobby, self.id = server, lobby, id
        self.state = {}

    async def connect(self):
        self.socket = await self.server.connect(f"/ws?lobby={self.lobby}&player={self.id}")
        return await self.read()

    async def read(self):
        messages = await self.socket.take()
        for message in messages:
            if message["type"] in ("sync", "update"):
                self.state = merged(self.state, message["value"])
        return messages

    async def values(self):
        return [message["value"] for message in await self.read()]

    def write(self, patch):
        self.state = merged(self.state, patch)
        self.socket.send_raw(update(patch))

    async def claim(self, seat):
        for patch in claim_patches(self.state, seat, self.id):
            self.write(patch)
        await trio.testing.wait_all_tasks_blocked()

    async def stored(self):
        """The server's state, by way of a `sync`."""
        await trio.sleep(10)
        await self.read()
        self.socket.send_raw({"type": "sync"})
        (message,) = await self.socket.take()
        return message["value"]


async def join(server, lobby, *ids):
    players = [Player(server, lobby, id) for id in ids]
    for player in players:
        await player.connect()
    for player in players:
        await player.read()
    return players


async def provision(server, body=None):
    return (await server.post("/v1/lobbies", body or duel())).ok()["lobby"]


async def table_of(server, body):
    """The state that a request's first visitor is sent, less the visitor."""
    socket = await server.connect(f"/ws?lobby={await provision(server, body)}&player=visitor")
    await trio.testing.wait_all_tasks_blocked()
    state = json.loads(socket.raw[0])["value"]
    await socket.close()
    assert state["players"].pop("visitor") == {"connected": True}
    return state
