"""Each error of the catalogue, from the real call and from the dry run."""

import json
import math

import pytest
import trio

from realtime.runtime.refusal import Refusal
from realtime.tabletop import limits, lobbies
from realtime.tabletop.errors import CATALOGUE
from tests.support.inline import Answer, Caller
from tests.tabletop.kit import deck, duel, overlay, pack, piece, provision

KIT = pack("kit", scope="table", pieces=[piece()])
COIN = {"kind": "piece", "pack": "kit", "piece": 0, "seat": 0}
RED = {"kind": "deck", "pack": "red", "slot": "deck"}
MAPS = pack("maps", scope="table", overlays=[overlay()])
MAP = {"kind": "overlay", "pack": "maps", "overlay": 0}
MARKET = pack("market", deck("wares"), scope="table")
BOUNDS = {"x": [-30, 30], "y": [0.255, 5.255], "z": [-15, 15]}


def red(*decks, **fields):
    return duel(red=pack("red", *(decks or [deck()])) | fields)


def faced(ref):
    return red(deck(cards=[{"code": "imp", "face": ref}]))


def placing(*placements):
    return duel(KIT, MAPS, placements=[COIN, *placements])


def snapping(**fields):
    return duel(snapPoints=[{"position": [0, 0]}, {"position": [0, 0], **fields}])


def spelled(body, text):
    """The body with "?" in it written as `text`, which Python's JSON would not write."""
    return json.dumps(body).replace('"?"', text).encode()


def without(body, name):
    return {key: value for key, value in body.items() if key != name}


# For each code: a body, words from its message, and some of its details.
FAULTS = {
    "empty_body": [(b"", "empty", {}), (b" \r\n", "empty", {})],
    "invalid_json": [
        (b'{"version": 1,', "truncated", {}),
        (b'{"version": NaN}', "byte 12", {}),
        (b'{"a": "\xff"}', "UTF-8", {}),
        (b"[" * 33 + b"]" * 33, "nested more than 32", {}),
        (b"[" * 100_000, "recursion", {}),
    ],
    "invalid_body": [(b"[]", "object", {}), (b"null", "object", {})],
    "unsupported_version": [
        (without(duel(), "version"), "absent", {}),
        (duel(version=2), "is 2", {}),
        (duel(version=True), "is true", {}),
        (duel(version="1", oops=1), "is '1'", {}),
    ],
    "unknown_field": [(duel(placments=[], layout=3), "'placments'", {})],
    "invalid_layout": [(without(duel(), "layout"), "absent", {}), (duel(layout=[]), "[]", {})],
    "unknown_layout": [
        (
            duel(layout="Duel-2p", packs=[]),
            "'Duel-2p'",
            {"known_layouts": ["sorcery-2p", "duel-2p", "party-4p", "solo-1p"]},
        )
    ],
    "invalid_packs": [(duel(packs=[]), "array", {}), (duel(packs={}), "array", {})],
    "invalid_pack": [
        (duel("https://art.example/pack.json"), "packs[2] is wrong", {"pack_index": 2}),
        (red(tbpp=True), "packs[0].tbpp", {}),
        (red(scope="seat"), "packs[0].scope must be one of 'player', 'table'", {}),
        (red(deck(cards=[{"code": "a"}])), "packs[0].decks[0].cards[0].face is required", {}),
        (red(deck(back="")), "packs[0].decks[0].back", {}),
        (red(deck(), deck()), "packs[0].decks[1].slot repeats 'deck'", {}),
        (red(pieces=None), "packs[0].pieces", {}),
        (red(pieces=[piece(sides=7)]), "sides must be one of 4, 6, 8, 10, 12, 20", {}),
        (red(pieces=[piece(radius=True)]), "expected `number`, got `bool`", {}),
        (red(pieces=[piece(position=(1, 2, 3))]), "pieces[0].position", {}),
        (red(pieces=[piece(radius=10**400)]), "radius must be a finite number", {}),
        (red(pieces=[piece(contents=[piece("die")])]), "'token', 'pawn', 'counter', 'card'", {}),
        *(
            (red(specVersion=v), "packs[0].specVersion must be three numbers", {})
            for v in ("2.0.0", "1.5", "1.5.0-rc1", "1.5.0\n", "", 1.5)
        ),
        (faced(" DATA:image/png,x"), "deck 'deck', card 'imp'", {"ref": " DATA:image/png,x"}),
        (faced("gen:mtg/bolt"), "pack 'red'", {"ref": "gen:mtg/bolt", "pack_index": 0}),
        (faced("gen:std52/1S"), "no client can draw", {}),
        (red(overlays=[overlay() | {"imageUrl": "data:,"}]), "overlays[0].imageUrl", {}),
        (red(pieces=[piece(states=[{"face": "data:,"}])]), "pieces[0].states[0].face", {}),
        (red(pieces=[piece(contents=[piece(imageUrl="gen:")])]), "contents[0].imageUrl", {}),
        (
            red(pieces=[piece(contents=[{"kind": "card", "code": "imp", "face": "data:,"}])]),
            "piece 'Coin', card 'imp'",
            {},
        ),
    ],
    "duplicate_pack_id": [(red(id="blue"), "packs[0] and packs[1]", {"pack": "blue"})],
    "invalid_players": [
        (duel(players=value), '{"max": 2}', {}) for value in (2, None, {}, {"max": "2"})
    ],
    "seat_count_mismatch": [
        (duel(pack("green", deck())), "number 3", {"expected": 2, "received": 3}),
        (duel(players={"max": 4}), "`players.max` is 4", {}),
    ],
    "missing_deck_slot": [
        (red(deck("main")), "has 'main'", {"pack": "red", "seat": 0, "missing": ["deck"]})
    ],
    "invalid_placements": [
        (duel(placements={}), "array", {}),
        (placing(7), "placements[1] must be an object", {"placement": 1}),
        (placing({"kind": ["card"]}), "placements[1].kind", {"placement": 1}),
        (placing(RED | {"isFaceUp": True}), "isFaceUp is unknown. Use only 'kind'", {}),
        (placing(without(RED, "slot")), "placements[1].slot is required", {}),
        (placing(RED | {"faceUp": 1}), "placements[1].faceUp", {}),
        (placing(RED | {"position": [1]}), "placements[1].position", {}),
        (spelled(placing(RED | {"rotation": "?"}), "1e999"), "must be a finite number", {}),
        (placing(RED | {"seat": 2}), "seat is not a seat of duel-2p. Use one of 0, 1", {}),
        (placing(MAP | {"seat": 0}), "placements[1].seat", {}),
        (placing(without(COIN, "seat")), "seat is required for a table pack", {}),
        (placing(COIN | {"value": 3}), "not a token", {}),
        (placing(RED | {"order": ["a", "a", "b"]}), "Missing: 'c'. Too often: 'a'", {}),
        (placing(RED | {"order": list("abc"), "shuffle": True}), "`shuffle`", {}),
        (
            red(deck(), deck("side")) | {"placements": [RED | {"slot": "side"}]},
            "placements[0].position is required",
            {"placement": 0},
        ),
    ],
    "unknown_placement_target": [
        (placing(RED | {"pack": "x"}), "'x'", {"packs": ["red", "blue", "kit", "maps"]}),
        (placing(RED | {"slot": "x"}), "placements[1].slot", {"slots": ["deck"], "placement": 1}),
        (placing(COIN | {"piece": 1}), "placements[1].piece", {"pieces": [0]}),
        (placing(MAP | {"pack": "red"}), "It has none", {"overlays": []}),
        (placing(RED | {"order": ["z"], "shuffle": True}), "'z'", {"codes": ["a", "b", "c"]}),
    ],
    "placement_out_of_bounds": [
        (placing(COIN | {"position": [30.01, 0]}), "x from -30 to 30", {"bounds": BOUNDS}),
        (placing(RED | {"position": [4, 0, -2]}), "y = 0", {"placement": 1}),
        (placing(MAP | {"position": [0, 5.3, 0]}), "y = 5.3", {}),
        (duel(KIT | {"pieces": [piece(position=(0, 16))]}, placements=[COIN]), "from the pack", {}),
    ],
    "duplicate_placement": [
        (placing(RED, RED), "placements[1] does", {"placement": 2, "conflicts_with": 1}),
        (placing(MAP, MAP), "overlay 0", {"placement": 2, "conflicts_with": 1}),
        (placing(RED | {"seat": 1}), "fills from pack 'blue'", {"placement": 1}),
    ],
    "unsupported_content": [
        (duel(KIT, snapPoints=0), '"piece":0,"seat":0', {"unsupported": "pieces"}),
        (red(deck(), deck("side")), '"slot":"side"', {"unsupported": "deck_slot"}),
        (red(overlays=[overlay()]), "overlays[0]", {"unsupported": "player_overlays"}),
        (duel(MARKET), "'market'", {"unsupported": "table_decks", "pack": "market"}),
        (duel(MAPS, MAPS | {"id": "more"}), "'more'", {"unsupported": "extra_overlays"}),
    ],
    "invalid_snap_points": [
        (snapping(kind="grid", pitch=0, cols=1, rows=1), "[1].pitch must be a positive", {}),
        (snapping(radius=-0.5), "[1].radius must be a positive", {}),
        (duel(snapPoints=None, ttlSeconds="x"), "array", {}),
        (duel(snapPoints=[[0, 0]]), "snapPoints[0]", {}),
        (snapping(seat=0), "snapPoints[1].seat is unknown", {}),
        (snapping(position=[0, 1, 0]), "snapPoints[1].position", {}),
        (snapping(position=[0, 16]), "z = 16", {}),
        (snapping(radius=0), "snapPoints[1].radius", {}),
        (snapping(kind="hex"), "'grid', 'point'", {}),
        (snapping(kind="grid", cols=2, rows=2), "snapPoints[1].pitch is required", {}),
        (snapping(kind="grid", pitch=1, cols=2.5, rows=2), "snapPoints[1].cols", {}),
    ],
    "invalid_ttl": [
        *((duel(ttlSeconds=value, lobby=""), "finite", {}) for value in ("60", None, True)),
        (spelled(duel(ttlSeconds="?"), "1e999"), "finite", {}),
    ],
    "invalid_lobby": [
        (duel(lobby=name), "lower-case", {})
        for name in ("", "Den", "a--b", "-a", "den\n", "a" * 65, 7, None)
    ],
    "payload_too_large": [
        (b" " * (limits.BODY_BYTES + 1), "2097152", {}),
        (duel(*[MAPS] * 7), "9 is over the cap of 8", {}),
        (red(deck(codes="a" * 500), deck("discard", "b")), "501", {"pack_index": 0, "cap": 500}),
        (placing(*[COIN] * 100), "101 is over the cap of 100", {}),
        (duel(snapPoints=[{}] * 201), "201 is over the cap of 200", {}),
        (red(deck(codes="a" * 500, back="x" * 2**20)), "4194304", {}),
        (
            placing(*[COIN] * 50)
            | {"packs": duel(KIT | {"pieces": [piece(color="x" * 10**5)]})["packs"]},
            "composed",
            {},
        ),
    ],
}
# These depend on more than the body. Their tests are below, or with the relay's.
ELSEWHERE = {
    *("lobby_taken", "no_lobby_name", "rate_limited", "not_found", "expired", "server_full"),
    *("internal_error", "stopping", "timeout", "invalid_host"),
    *("invalid_player", "limit_reached", "bad_handshake", "banned", "not_invited"),
}


def is_error(answer, code):
    return (answer.status, answer.json["error"]) == (CATALOGUE[code].status, code)


async def refusal(server, body):
    real = await server.post("/v1/lobbies", body)
    assert await server.post("/v1/lobbies/validate", body) == real
    return real


def test_every_code_has_a_test():
    assert {*FAULTS, *ELSEWHERE} == set(CATALOGUE)


@pytest.mark.parametrize("code", FAULTS)
async def test_a_fault_is_named_alike_by_both_routes_and_changes_nothing(start_server, code):
    server = await start_server(rate_limits=False)
    stored = server.store.counts()
    for body, words, details in FAULTS[code]:
        answer = await refusal(server, body)
        assert is_error(answer, code), (words, answer.json)
        assert words in answer.json["message"]
        assert len(answer.json["message"]) < 400
        assert details.items() <= answer.json.get("details", {}).items()
    assert server.store.counts() == stored


async def test_the_suggested_placement_mends_unplaced_content(server):
    for body, _, _ in FAULTS["unsupported_content"]:
        message = (await server.post("/v1/lobbies", body)).json["message"]
        mended = body | {
            "placements": [json.loads(message[message.index("{") :])],
            "snapPoints": [],
        }
        assert (await server.post("/v1/lobbies", mended)).status == 201


async def test_a_table_deck_in_a_seats_slot_is_told_to_take_another(server):
    answer = await server.post("/v1/lobbies", duel(MARKET | {"decks": [deck()]}))
    assert "rename it 'deck-shared'" in answer.json["message"]


async def test_large_requests_wait_in_a_bounded_queue(start_server):
    server = await start_server(rate_limits=False)
    body, errors = red(note="x" * limits.SMALL_BODY_BYTES), []

    async def ask():
        errors.append((await server.post("/v1/lobbies/validate", body)).json.get("error"))

    async with trio.open_nursery() as nursery:
        for _ in range(300):
            nursery.start_soon(ask)
    assert set(errors) == {None, "server_full"}
    assert 256 <= errors.count(None) <= 258


async def test_a_name_in_use_is_taken_whoever_made_the_lobby(server):
    await provision(server, duel(lobby="den"))
    await server.connect("/ws?lobby=attic&player=ann")
    for name in ("den", "attic"):
        assert is_error(await refusal(server, duel(lobby=name)), "lobby_taken")


async def test_of_racers_for_a_name_one_wins_and_the_rest_leave_nothing(server):
    body = red(deck(codes="a" * 400, back="x" * 2000)) | {"lobby": "den"}
    statuses = []

    async def race():
        statuses.append((await server.post("/v1/lobbies", body)).status)

    async with trio.open_nursery() as nursery:
        for _ in range(5):
            nursery.start_soon(race)
    await trio.testing.wait_all_tasks_blocked()
    assert sorted(statuses) == [201, 400, 400, 400, 400]
    assert server.store.counts()["lobby-blob"] == 2


async def test_no_lobby_name(server, monkeypatch):
    monkeypatch.setattr(lobbies, "roll_name", lambda rng: "den")
    assert await provision(server) == "den"
    assert is_error(await refusal(server, duel()), "no_lobby_name")
    assert await provision(server, duel(lobby="attic")) == "attic"


async def test_an_address_has_thirty_requests_a_minute(server, autojump_clock):
    for _ in range(30):
        (await server.post("/v1/lobbies/validate", duel())).ok()
    for answer in (await refusal(server, duel()), await server.get("/v1/layouts")):
        assert is_error(answer, "rate_limited")
        assert answer.headers["Retry-After"] == "2"
        assert answer.json["details"] == {"retry_after_seconds": 2}
    (await server.get("/healthz")).ok()
    await provision(Caller(server, address="192.0.2.1"))
    await trio.sleep(2)
    await provision(server)


async def test_all_share_the_hourly_lobbies_and_only_a_201_spends_one(server, autojump_clock):
    for number in range(200):
        caller = Caller(server, address=f"192.0.2.{number}")
        (await caller.post("/v1/lobbies/validate", duel())).ok()
        assert (await caller.post("/v1/lobbies", {})).status == 400
        await provision(caller)
    answer = await server.post("/v1/lobbies", duel())
    assert is_error(answer, "rate_limited")
    (await server.post("/v1/lobbies/validate", duel())).ok()
    await trio.sleep(int(answer.headers["Retry-After"]))
    await provision(server)


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/v1"),
        ("GET", "/v1/lobbies"),
        ("GET", "/v1/lobbies/validate"),
        ("GET", "/v1/lobbies/nowhere/scenario"),
        ("DELETE", "/v1/lobbies/den"),
        ("POST", "/v1/layouts"),
        ("PUT", "/llms.txt"),
        ("POST", "/healthz"),
        ("POST", "/ws"),
    ],
)
async def test_not_found(server, method, path):
    assert is_error(await server.request(method, path), "not_found")


async def test_a_full_server_has_room_once_lobbies_end(server, autojump_clock, monkeypatch):
    monkeypatch.setattr(limits, "DISK_BYTES", 100 * limits.KIB)
    await server.restart()
    await provision(server)
    assert is_error(await server.post("/v1/lobbies", duel()), "server_full")
    await trio.sleep(2 * 3600 + 1)
    await provision(server)


@pytest.mark.logs_errors
async def test_a_bug_is_an_internal_error_that_tells_nothing(server, monkeypatch):
    monkeypatch.setattr(lobbies, "prepare", lambda *_: math.sqrt(-1))
    answer = await refusal(server, duel())
    assert is_error(answer, "internal_error")
    assert "math" not in answer.json["message"]


async def test_refusals_from_the_layers_below_take_our_shape(server):
    slow = Refusal(408, "TIMEOUT", "Too slow.")
    assert is_error(Answer.of(server.core.api.find("POST", "/v1/lobbies").refuse(slow)), "timeout")
    await server.core.stop()
    assert is_error(await refusal(server, duel()), "stopping")
