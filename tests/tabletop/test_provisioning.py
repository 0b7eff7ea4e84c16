"""What a valid request composes, and what comes back."""

import json
import math
import re
from codecs import BOM_UTF8

import jsonschema_rs
import pytest

from realtime.tabletop.errors import CATALOGUE
from realtime.tabletop.layouts import LAYOUTS
from realtime.tabletop.placements import PLACEMENT_KINDS, SnapPoint
from realtime.tabletop.request import LobbyRequest
from realtime.tabletop.values import field_names
from tests.tabletop.kit import BACK, deck, duel, overlay, pack, piece, provision, table_of

RED = {"kind": "deck", "pack": "red", "slot": "deck"}


def codes(pile):
    return [card["id"].split("-", 1)[1] for card in pile["cards"]]


async def dry_run(server, body):
    return (await server.post("/v1/lobbies/validate", body)).ok()


async def test_the_answer_has_a_link_for_each_seat(server, autojump_clock):
    answer = await server.post("/v1/lobbies", duel(lobby="den"))
    assert answer.status == 201
    assert answer.json == {
        "lobby": "den",
        "lobby_url": "http://localhost/play?lobby=den",
        "seats": [{"seat": n, "url": f"http://localhost/play?lobby=den&seat={n}"} for n in (0, 1)],
        "expires_at": "2027-01-15T09:00:00.000Z",
    }


async def test_a_rolled_name_ends_in_64_random_bits(server):
    assert re.fullmatch("[a-z]+-[a-z]+-[0-9a-f]{16}", await provision(server))


@pytest.mark.parametrize(("asked", "given"), [(-5, 60), (61.5, 61.5), (1e300, 86400)])
async def test_the_ttl_is_clamped(server, asked, given):
    assert (await dry_run(server, duel(ttlSeconds=asked)))["ttl_seconds"] == given


async def test_player_packs_take_seats_in_order_wherever_table_packs_stand(server):
    board, empty = pack("board", scope="table", overlays=[overlay()]), pack("nil", scope="table")
    packs = [board, pack("blue", deck()), empty, pack("red", deck())]
    report = await dry_run(server, duel(packs=packs, players={"max": 2}))
    assert [seat["pack"] for seat in report["seats"]] == ["blue", "red"]
    assert report["overlays"] == 1
    swapped = [empty, *packs[1::2], board]
    assert await table_of(server, duel(packs=swapped)) == await table_of(server, duel(packs=packs))


async def test_a_deck_is_composed_with_the_layouts_facing_and_its_top_card_drawn_first(server):
    red = pack("red", deck("discard", "xy", isFaceUp=False), deck(codes="ab", isFaceUp=True))
    decks = (await table_of(server, duel(red=red)))["decks"]
    assert decks["deck:seat0:deck"] == {
        "name": "Deck",
        "id": "deck:seat0:deck",
        "isFaceUp": False,
        "deckBackImageUrl": BACK,
        "cards": [
            {
                "id": f"card:seat0:deck-{code}",
                "faceImageUrl": f"https://art.example/{code}.png",
                "backImageUrl": BACK,
            }
            for code in "ba"
        ],
        "position": [8.5, 0.4, 4.5],
        "rotation": [0, 0, 0],
        "packOrigin": {"pack": "red", "content": "deck"},
    }
    assert decks["deck:seat0:discard"]["isFaceUp"] is True
    assert codes(decks["deck:seat0:discard"]) == ["x", "y"]


async def test_a_required_slot_may_be_empty(server):
    state = await table_of(server, duel(red=pack("red", deck(codes=""))))
    assert state["decks"]["deck:seat0:deck"]["cards"] == []


async def test_a_placement_changes_only_what_it_mentions(server):
    plain = await table_of(server, duel())
    state = await table_of(
        server, duel(placements=[RED | {"order": list("bca"), "shuffle": False}])
    )
    assert codes(state["decks"]["deck:seat0:deck"]) == list("acb")
    state["decks"]["deck:seat0:deck"]["cards"] = plain["decks"]["deck:seat0:deck"]["cards"]
    assert state == plain


async def test_a_deck_dealt_to_the_other_seat_is_a_second_pile(server):
    lent = RED | {"slot": "discard", "seat": 1, "position": [0, 0]}
    body = duel(red=pack("red", deck(), deck("discard")), placements=[lent])
    decks = (await table_of(server, body))["decks"]
    assert decks["deck:seat0:discard"]["position"] == [11, 0.4, 4.5]
    lent = decks["deck:seat1:discard"]
    assert (lent["isFaceUp"], lent["rotation"]) == (True, [0, math.pi, 0])


async def test_cards_that_share_a_code_get_distinct_ids(server):
    order = ["a~2", "a", "a", "b", "a"]
    red = pack("red", deck(codes=["a", "a", "a~2", "b", "a"]))
    state = await table_of(
        server, duel(red=red, placements=[RED | {"order": order, "faceUp": True}])
    )
    assert codes(state["decks"]["deck:seat0:deck"]) == ["a~2~2", "a", "a~2", "b", "a~3"]


async def test_a_pile_is_shuffled_once_for_each_lobby(server):
    names = [str(number) for number in range(30)]
    body = duel(red=pack("red", deck(codes=names)), placements=[RED | {"shuffle": True}])
    first, second = [
        codes((await table_of(server, body))["decks"]["deck:seat0:deck"]) for _ in "12"
    ]
    assert first != second
    assert sorted(first) == sorted(second) == sorted(names)
    report = (await dry_run(server, body))["seats"][0]["decks"][0]
    assert (report["shuffled"], report["order"]) == (True, None)


async def test_the_dry_run_reports_pieces_and_stores_nothing(server):
    kit = pack("kit", scope="table", pieces=[piece("counter", " Hit Points "), piece()])
    spots = [{"piece": 0, "seat": 1}, {"piece": 1, "seat": 0}, {"piece": 0, "seat": 1, "value": 0}]
    body = duel(kit, lobby="den", placements=[{"kind": "piece", "pack": "kit", **s} for s in spots])
    stored = server.store.counts()
    counter = {"pack": "kit", "kind": "counter", "name": "Hit Points", "position": [-1, 0.335, -2]}
    coin = {"pack": "kit", "kind": "token", "name": "Coin", "position": [1, 0.335, 2]}
    assert (await dry_run(server, body))["pieces"] == [
        {"id": "piece:seat1:hit-points-0", **counter, "value": 20},
        {"id": "piece:seat0:coin-0", **coin},
        {"id": "piece:seat1:hit-points-1", **counter, "value": 0},
    ]
    assert server.store.counts() == stored
    assert await provision(server, body) == "den"


async def test_an_authored_piece_turns_to_face_each_of_four_seats(server):
    packs = [pack(name, deck(), pieces=[piece(position=(1, 6), rotation=10)]) for name in "abcd"]
    placements = [{"kind": "piece", "pack": name, "piece": 0} for name in "abcd"]
    state = await table_of(server, duel(layout="party-4p", packs=packs, placements=placements))
    spots = [(*p["position"][::2], p["rotation"][1]) for p in state["pieces"].values()]
    assert spots == [(1, 6, 10), (-1, -6, 190), (6, -1, 280), (-6, 1, 100)]


async def test_published_geometry_is_where_the_piles_land(server):
    layouts = (await server.get("/v1/layouts")).ok()["layouts"]
    assert {layout["id"]: layout["seats"] for layout in layouts} == {
        "sorcery-2p": 2,
        "duel-2p": 2,
        "party-4p": 4,
        "solo-1p": 1,
    }
    for layout in layouts:
        decks = [deck(slot["slot"]) for slot in layout["deck_slots"]]
        packs = [pack(f"p{seat}", *decks) for seat in range(layout["seats"])]
        state = await table_of(server, duel(layout=layout["id"], packs=packs))
        assert {name: (d["position"], d["rotation"]) for name, d in state["decks"].items()} == {
            f"deck:seat{spot['seat']}:{spot['slot']}": (
                spot["position"],
                [0, math.radians(spot["rotation"]), 0],
            )
            for spot in layout["geometry"]["deck_slots"]
        }
        assert len(state["players"]) == layout["seats"]


async def test_the_scenario_echoes_placements_byte_for_byte_and_packs_as_parsed(server):
    placements = b'[ {"slot":"deck", "kind":"deck","pack":"r\\u0065d","rotation":9.0e1} ]'
    snaps = b'[{"pitch":1e999,"position":[1.50,2]}]'
    red = pack("red", deck(codes="ab", isFaceUp=[]), note="dropped", source="web", specVersion=None)
    text = json.dumps(duel(red=red, lobby="den"))[:-1].encode()
    await provision(
        server, BOM_UTF8 + text + b',"placements":%b,"snapPoints":%b}' % (placements, snaps)
    )
    answer = await server.get("/v1/lobbies/den/scenario")
    assert answer.body.endswith(b'"placements":%b,"snapPoints":%b}' % (placements, snaps))
    assert (answer.json["layout"], answer.json["seats"]) == ("duel-2p", 2)
    assert answer.json["packs"][0] == pack("red", deck(codes="ab", isFaceUp=True)) | {
        "$schema": "https://table.place/pack.schema.json",
        "specVersion": "1.6.0",
    }
    scenario = answer.json["scenario"]
    assert scenario["snapPoints"] == [{"position": [1.5, 2]}]
    assert scenario["placements"][0] == {
        "kind": "deck",
        "pack": "red",
        "content": "deck",
        "seat": 0,
        "position": [8.5, 0.4, 4.5],
        "rotation": [0, math.pi / 2, 0],
        "isFaceUp": False,
        "order": ["b", "a"],
    }


async def test_whole_numbers_may_be_written_with_a_point(server):
    body = duel(
        red=pack("red", deck()) | {"tbpp": 1.0}, version=1.0, placements=[RED | {"seat": 0.0}]
    )
    assert await table_of(server, body) == await table_of(server, duel())


async def test_every_example_in_the_guide_provisions(server):
    guide = (await server.get("/llms.txt")).body.decode()
    examples = re.findall(r"```json\n(.*?)```", guide, re.S)
    schema = jsonschema_rs.validator_for((await server.get("/pack.schema.json")).ok())
    assert len(examples) == 2
    for example in examples:
        await provision(server, example.encode())
        for entry in json.loads(example)["packs"]:
            schema.validate(entry)
    assert not schema.is_valid(pack("red", deck(back="")))


async def test_the_guide_names_every_layout_error_and_field(server):
    guide = (await server.get("/llms.txt")).body.decode()
    types = (await server.get("/pack.schema.json")).ok()["$defs"].values()
    fields = [name for type in types for name in type["properties"]]
    for shape in (LobbyRequest, SnapPoint, *PLACEMENT_KINDS.values()):
        fields += field_names(shape)
    assert [name for name in (*LAYOUTS, *CATALOGUE, *fields) if f"`{name}`" not in guide] == []
    assert "no 502" in guide
