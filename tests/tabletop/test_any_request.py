"""Properties of all requests. TABLETOP_EXAMPLES sets how many are tried."""

import copy
import json
import os
from random import Random

import jsonschema_rs
import msgspec

from realtime.tabletop.documents import DryRun, Manifest
from realtime.tabletop.errors import CATALOGUE
from realtime.tabletop.layouts import LAYOUTS
from realtime.tabletop.request import LobbyRequest
from tests.tabletop.kit import provision, table_of

EXAMPLES = int(os.environ.get("TABLETOP_EXAMPLES", 100))
WORDS = ["a", "a~2", "b", "x:y", " ", "袋", "É🂡", '<b>"\\\n', "seat0", "-", "$` - at `$"]
REFS = ["gen:std52/10H", "gen:std52/back", 'sheet:{"url":"x"}', "https://art.example/a.png?v=1"]
ODD_VALUES = [
    *(None, True, False, 0, -1, 1, 2, 4, 0.5, -30.5, 1e308, -1e308, 2**53 + 1, 2**64, 10**400),
    *("", "deck", "piece", "overlay", "grid", "table", "die", "data:,", "\ud800", "\0", *WORDS),
    *([], [[]], [0, 0], [1e308, 1e308], [0, 0, 0], ["a"], {}, {"max": 2}, {"kind": "card"}),
]


class Requests:
    """Makes valid bodies that use every field."""

    def __init__(self, seed):
        self.rng = Random(seed)

    def some(self, **fields):
        return {name: value for name, value in fields.items() if self.rng.random() < 0.5}

    def several(self, make, most=3):
        return [make() for _ in range(self.rng.randint(0, most))]

    def word(self):
        return self.rng.choice(WORDS)

    def ref(self):
        return self.rng.choice(REFS)

    def number(self):
        return self.rng.choice([0, 7, -2.5, 1e20, 10**20, self.rng.uniform(-400, 400)])

    def spot(self):
        return [self.rng.choice([-15, 0, 15, self.rng.uniform(-15, 15)]) for _ in "xz"]

    def card(self):
        extra = self.some(name=self.word(), orientation=self.rng.choice(["portrait", "landscape"]))
        return {"code": self.word(), "face": self.ref(), **extra}

    def looks(self, *kinds):
        extra = self.some(
            color=self.word(), imageUrl=self.ref(), radius=self.number(), maxValue=self.number()
        )
        return {"kind": self.rng.choice(kinds), "name": self.word(), **extra}

    def bag_item(self):
        card = self.card() | {"kind": "card"} | self.some(back=self.ref())
        return self.rng.choice([card, self.looks("token", "pawn", "counter")])

    def piece(self):
        flags = [None, 0, "", [], True, False]
        return self.looks("token", "pawn", "counter", "die", "bag", "model") | {
            "position": self.spot(),
            **self.some(
                rotation=self.number(),
                model="model:kit/wall",
                states=self.several(lambda: {"face": self.ref()}),
                state=self.rng.randrange(5),
                sides=self.rng.choice([4, 20]),
                snap=self.rng.choice(flags),
                infinite=self.rng.choice(flags),
                contents=self.several(self.bag_item),
                drawMode="fifo",
            ),
        }

    def pack(self, id, scope, slots):
        slots = [
            *slots,
            *self.rng.sample([f"{id}:{word}" for word in WORDS], self.rng.randint(0, 1)),
        ]
        decks = [
            {"slot": slot, "name": "n", "back": self.ref(), "cards": self.several(self.card, 5)}
            for slot in slots
        ]
        board = {"imageUrl": self.ref(), "ratio": self.number(), "scale": self.number()}
        return {
            "tbpp": 1,
            "id": id,
            "name": self.word(),
            "scope": scope,
            "decks": decks,
        } | self.some(
            pieces=self.several(self.piece),
            overlays=self.several(board.copy, 2),
            specVersion="1.5.0",
            source="tts",
            unknown=[{}],
        )

    def placements(self, pack, layout):
        def place(kind, needs_position=False, **fields):
            x, z = self.spot()
            position = self.rng.choice([[x, z], [x, 5.255, z]])
            fields |= {"position": position} if needs_position else self.some(position=position)
            return {"kind": kind, "pack": pack["id"], **fields, **self.some(rotation=self.number())}

        def seat():
            chosen = {"seat": self.rng.randrange(layout.seats)}
            return chosen if pack["scope"] == "table" else self.some(**chosen)

        for deck in pack["decks"]:
            codes = [card["code"] for card in deck["cards"]]
            dealing = self.rng.choice(
                [{"order": self.rng.sample(codes, len(codes))}, {"shuffle": True}]
            )
            fields = {"slot": deck["slot"], **self.some(faceUp=self.rng.random() < 0.5, **dealing)}
            if ":" in deck["slot"]:
                yield place("deck", True, **fields, **seat())
            elif self.rng.random() < 0.5:
                yield place("deck", **fields)
        for index, piece in enumerate(pack.get("pieces", [])):
            value = self.some(value=self.number()) if piece["kind"] in ("counter", "die") else {}
            for _ in range(self.rng.randint(1, 2)):
                yield place("piece", piece=index, **seat(), **value)
        for index in range(len(pack.get("overlays", []))):
            yield place("overlay", overlay=index)

    def snap_point(self):
        grid = {"kind": "grid", "pitch": 0.5, "cols": 3, "rows": 1, **self.some(yawStep=15)}
        extra = self.some(y=self.number(), rotation=self.number(), radius=2)
        return {"position": self.spot(), **extra, **self.rng.choice([{}, {"kind": "point"}, grid])}

    def body(self):
        layout = self.rng.choice(list(LAYOUTS.values()))
        packs = [
            self.pack(f"p{n}", "player", [s.name for s in layout.slots if s.required or n % 2])
            for n in range(layout.seats)
        ]
        packs += [self.pack(f"t{n}", "table", []) for n in range(self.rng.randint(0, 2))]
        self.rng.shuffle(packs)
        placements = [entry for pack in packs for entry in self.placements(pack, layout)]
        self.rng.shuffle(placements)
        return {
            "version": 1,
            "layout": layout.id,
            "packs": packs,
            "placements": placements,
        } | self.some(
            snapPoints=self.several(self.snap_point),
            players={"max": layout.seats},
            ttlSeconds=self.number(),
        )

    def mutated(self, body):
        body = copy.deepcopy(body)
        holder, key = self.rng.choice(list(places(body)))
        match self.rng.randrange(8):
            case 0:
                del holder[key]
            case 1 if isinstance(holder, list):
                holder.append(holder[key])
            case 1:
                holder[self.word()] = holder.pop(key)
            case 2:
                text = bytearray(json.dumps(body).encode())
                text[self.rng.randrange(len(text))] = self.rng.randrange(256)
                return bytes(text)
            case _:
                holder[key] = self.rng.choice(ODD_VALUES)
        return json.dumps(body).encode()


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def unshuffled(state):
    for deck in state["decks"].values():
        if deck.get("shuffleOnLoad"):
            deck["cards"].sort(key=lambda card: card["id"])
    return state


async def test_a_valid_body_survives_the_round_trip(start_server):
    server = await start_server(rate_limits=False)
    request, report, manifest = (
        jsonschema_rs.validator_for(msgspec.json.schema(shape))
        for shape in (LobbyRequest, DryRun, Manifest)
    )
    for seed in range(EXAMPLES):
        body = Requests(seed).body()
        request.validate(body)
        report.validate((await server.post("/v1/lobbies/validate", body)).ok())
        saved = (await server.get(f"/v1/lobbies/{await provision(server, body)}/scenario")).ok()
        manifest.validate(saved)
        again = {"version": 1} | {
            n: saved[n] for n in ("layout", "packs", "placements", "snapPoints")
        }
        table = unshuffled(await table_of(server, body))
        assert unshuffled(await table_of(server, again)) == table, seed
        ids = [card["id"] for deck in table["decks"].values() for card in deck["cards"]]
        sent = sum(len(deck["cards"]) for pack in body["packs"] for deck in pack["decks"])
        assert len(set(ids)) == len(ids) == sent, seed


async def test_a_mutated_body_succeeds_or_gets_a_catalogued_error(start_server):
    server = await start_server(rate_limits=False)
    outcomes = set()
    for seed in range(EXAMPLES):
        requests = Requests(seed)
        body = requests.body()
        for _ in range(10):
            text = requests.mutated(body)
            dry = await server.post("/v1/lobbies/validate", text)
            real = await server.post("/v1/lobbies", text)
            if dry.status == 200:
                assert real.status == 201, text
            else:
                assert real == dry, text
                assert real.status == CATALOGUE[real.json["error"]].status < 500, text
            outcomes.add(real.json.get("error"))
    assert None in outcomes
    assert len(outcomes) > 10
