"""Requests and clients for the tabletop's tests."""

import copy
import json
from random import Random

import msgspec
import trio

from sim.crowd.stock_copy import StockCopy
from sim.invariants.copies import without_tickets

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


def update(patch):
    return {"type": "update", "playerId": "anybody", "timestamp": 7, "value": patch}


class Player(StockCopy):
    """A stock client. It reads only when told to, so its moves can cross with others'."""

    def __init__(self, server, lobby, id):
        super().__init__(id, Random(id))
        self.server, self.lobby = server, lobby

    async def connect(self):
        self.socket = await self.server.connect(f"/ws?lobby={self.lobby}&player={self.id}")
        return await self.read()

    async def read(self):
        messages = await self.socket.take()
        for message in messages:
            if message["type"] in ("sync", "update"):
                self.apply(message["value"])
        return messages

    async def values(self):
        return [message["value"] for message in await self.read()]

    async def errors(self):
        return [message["value"] for message in await self.read() if message["type"] == "error"]

    def write(self, *patches):
        for patch in patches:
            self.apply(patch)
            self.socket.send_raw(update(patch))

    async def sit(self, seat):
        self.write(*self.claim(seat))
        await self.read()

    async def settled(self):
        """Its copy once the table is still, having checked that against a `sync`."""
        await trio.sleep(10)
        await self.read()
        self.socket.send_raw({"type": "sync"})
        (message,) = await self.socket.take()
        assert without_tickets(self.state) == without_tickets(message["value"])
        return self.state


class Page:
    """A client of the move protocol."""

    def __init__(self, server, lobby, secret):
        self.server, self.lobby, self.secret = server, lobby, secret
        self.moves = 0

    async def connect(self, link=""):
        query = f"lobby={self.lobby}&player={self.secret}&protocol=moves&link={link}"
        self.socket = await self.server.connect(f"/ws?{query}")
        return await self.read()

    async def read(self):
        messages = await self.socket.take()
        for message in messages:
            if message["type"] == "sync":
                self.id, self.state = message["you"], message["value"]
            elif message["type"] == "update":
                for name, things in message["value"].items():
                    things = self.state[name] | things
                    self.state[name] = {id: one for id, one in things.items() if one is not None}
        return messages

    def send(self, do, thing=None, **fields):
        self.moves += 1
        move = {"do": do, **({"thing": thing} if thing else {}), **fields}
        self.socket.send_raw({"type": "move", "n": self.moves, "value": move})

    async def answer(self, *move, **fields):
        self.send(*move, **fields)
        answers = [one for message in await self.read() for one in message.get("answers", [])]
        assert answers[-1]["n"] == self.moves
        return answers[-1]

    async def do(self, *move, **fields):
        answer = await self.answer(*move, **fields)
        assert "refused" not in answer, answer
        return answer

    async def refused(self, *move, **fields):
        await self.read()
        before = copy.deepcopy(self.state)
        answer = await self.answer(*move, **fields)
        assert self.state == before
        return answer["refused"]

    async def look(self, pile):
        return codes((await self.do("look", pile))["cards"])

    @property
    def hand(self):
        return self.state["players"][self.id]["hand"]

    @property
    def log(self):
        return [(entry["who"], entry["did"]) for entry in self.state["log"].values()]


def codes(cards):
    return "".join(card["faceImageUrl"].removesuffix(".png").rpartition("/")[2] for card in cards)


async def open_pages(server, lobby, *secrets):
    pages = [Page(server, lobby, secret) for secret in secrets]
    for page in pages:
        await page.connect()
    for page in pages:
        await page.read()
    return pages


STOCK, DISCARD = "deck:seat0:deck", "deck:seat0:discard"
BAG, WELL, SCORE, DIE = (f"piece:seat0:{name}-0" for name in ("bag", "well", "score", "die"))


def furnished(**fields):
    """Seat 0 has a stock with `a` on top, a face-up discard pile and pieces. Seat 1 has none."""
    bagged = [{"kind": "card", "code": "z", "face": "https://art.example/z.png", "name": "Zed"}]
    coin = [{"kind": "token", "name": "Coin"}]
    pieces = [
        piece("bag", "Bag", contents=bagged + coin, drawMode="fifo"),
        piece("bag", "Well", contents=coin, drawMode="fifo", infinite=True),
        piece("counter", "Score", maxValue=30),
        piece("die", "Die", sides=20),
    ]
    placements = [{"kind": "piece", "pack": "red", "piece": n} for n in range(len(pieces))]
    placements[2]["value"] = 1
    placements.append({"kind": "deck", "pack": "red", "slot": "deck", "order": list("abcdefghij")})
    red = pack("red", deck(codes="abcdefghij"), deck("discard", ""), pieces=pieces)
    packs = [red, pack("blue", deck(codes=""))]
    return duel(packs=packs, placements=placements, ttlSeconds=86400, **fields)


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
    """The state that a request composes, with every face in the open. It must open, too."""
    lobby = await provision(server, body)
    lobby_store = server.core.lobbies.relay.shared.registry.lobby_store
    stored = lobby_store.blobs.read(lobby_store.open_table(lobby))
    (visitor,) = await join(server, lobby, "visitor")
    await visitor.socket.close()
    state = json.loads(msgspec.msgpack.decode(stored)["state"])
    for name in ("decks", "pieces", "overlays", "snapPoints"):
        assert visitor.state[name].keys() == state[name].keys()
    return state
