"""Any valid pack opens, and whatever is wrong with a file is said in its author's terms."""

import base64
import json
import math
import random
from itertools import combinations

import pytest

from realtime.tabletop import limits
from realtime.tabletop.composing import Composition
from realtime.tabletop.errors import Fault
from realtime.tabletop.files import File, draft
from realtime.tabletop.layouts import off_the_felt
from realtime.tabletop.request import read_request
from tests.tabletop.kit import deck, duel, overlay, pack, piece


def files(*contents):
    return [File(f"{n}.json", json.dumps(one).encode()) for n, one in enumerate(contents)]


def laid_out(*packs, seats=None):
    return read_request(json.dumps(draft(files(*packs), seats).request).encode()).arrangement


def refusal(*contents, seats=None):
    with pytest.raises(Fault) as raised:
        draft(files(*contents), seats)
    return raised.value.message


def hero(id="hero"):
    """As an importer writes it: the slot is named after the game, and pieces share a spot."""
    decks = deck("the-hero"), deck("loose-cards", "x", isFaceUp=True)
    pieces = [piece(kind, "Hero", (2.5, 4.8)) for kind in ("pawn", "counter")]
    return pack(id, *decks, pieces=pieces)


@pytest.mark.parametrize("seats", [1, 2, 3, 4])
def test_a_lone_deck_is_shuffled_and_shared_by_any_number_of_seats(seats):
    table = laid_out(pack("tarot", deck("main")), seats=seats)
    (pile,) = table.piles.values()
    assert (table.layout.seats, pile.face_up, pile.order) == (seats, False, None)
    assert pile.position == (-1, 0.4, 0)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_copies_of_a_pack_lie_before_their_seats_and_cover_nothing(players):
    table = laid_out(*[hero()] * players, pack("board", deck("the-hero"), scope="table"))
    assert len(table.piles) == 2 * players + 1
    assert table.piles[0, "the-hero-2"].pack.id == "board"
    assert table.piles[1, "loose-cards"].face_up
    for (seat, _), pile in table.piles.items():
        x, _, z = pile.position
        assert pile.pack.id == "board" or [z, -z, x, -x][seat] >= 6
    for one, other in combinations([*table.piles.values(), *table.pieces], 2):
        assert math.dist(one.position, other.position) > 1.5


def test_any_valid_packs_are_laid_out_whole_on_the_felt():
    chance = random.Random(12)

    def number():
        return chance.choice([0, -3, 2.5, 14, 40, -1e308, 1e308])

    def random_pack(scope):
        slots = chance.sample(["main", "main-2", *map(str, range(60))], chance.randrange(60))
        pieces = [
            piece(chance.choice(["token", "model"]), "Bit", (number(), number()), radius=number())
            for _ in range(chance.choice([0, 3, limits.PLACEMENTS + 1]))
        ]
        boards = [overlay() | {"scale": number(), "ratio": number()} for _ in range(3)]
        return pack("same", *map(deck, slots), scope=scope, pieces=pieces, overlays=boards)

    for _ in range(12):
        packs = [random_pack("player") for _ in range(chance.randrange(5))] + [random_pack("table")]
        table = laid_out(*packs)
        state = json.loads(Composition(table, [], chance).state)
        for name in ("decks", "pieces", "overlays"):
            assert len(state[name]) == sum(len(one[name]) for one in packs)
            assert not any(off_the_felt(thing["position"]) for thing in state[name].values())


def test_a_whole_request_goes_as_it_is():
    assert draft(files(duel()), ttlSeconds=90).request == duel(ttlSeconds=90)
    assert refusal(duel(), hero()).startswith("0.json is a whole request.")
    assert refusal(duel(placements=[7])) == "0.json: placements[0] must be an object."


def test_a_fault_names_its_file_and_the_thing_in_it():
    misspelt = pack("p", deck(cards=[{"code": "owl", "fase": "https://art.example/owl.png"}]))
    message = refusal(hero(), misspelt)
    assert message.startswith("1.json: deck 'Deck', card 'owl': face is required.")
    assert message.endswith("Did you mean 'face'?")
    assert refusal(pack("p", deck(back="gen:x"))).startswith(
        "0.json: deck 'Deck': back is 'gen:x',"
    )
    assert refusal(pack("p", pieces=[piece("dice")])).startswith("0.json: piece 'Coin': kind must")
    assert refusal(pack("p", deck(codes="a" * 501))).startswith("0.json: Cards in the pack ('p')")
    assert refusal({"ObjectStates": []}).startswith("0.json is not a pack")
    assert refusal(*[hero()] * 5).startswith("There are 5 player packs, but the table seats 4.")
    assert "over the cap" in refusal(pack("p", pieces=[piece()] * (limits.OPEN_PIECES + 1)))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"orientaton": "landscape"}, "is ignored. Did you mean 'orientation'?"),
        ({"face": "img/owl.png"}, "face 'img/owl.png' will not load."),
        ({"face": "sheet:https://art.example/a.png"}, "a JSON object with url, cols"),
        ({"face": 'sheet:{"url":"a.png"}'}, "its url must be a whole https:// address"),
        ({"face": 'sheet:{"url":"https://a.example/a","cols":"2"}'}, "its cols must be"),
        ({"face": 'sheet:{"url":"https://a.example/a","cols":2,"rows":1,"index":2}'}, "from 0"),
    ],
)
def test_a_slip_is_pointed_out_once(fields, words):
    cards = [{"code": code, "face": "gen:std52/AS", **fields} for code in ("owl", "b", "c")]
    (warning,) = draft(files(pack("p", deck(cards=cards)))).warnings
    assert warning.startswith("0.json: deck 'Deck', card 'owl': ")
    assert words in warning
    assert warning.endswith("The same goes for 2 more.")


async def test_a_draft_opens_a_table_that_can_be_provisioned_again(server):
    def upload(text, **more):
        content = base64.b64encode(text.encode("utf-8-sig")).decode()
        return server.post("/v1/drafts", {"files": [{"name": "a", "content": content}], **more})

    drafted = (await upload(json.dumps(hero()), seats=3)).ok()
    assert drafted["warnings"] == []
    created = (await server.post("/v1/lobbies", drafted["request"])).ok()
    assert len(created["seats"]) == 3
    manifest = (await server.get(f"/v1/lobbies/{created['lobby']}/scenario")).ok()
    again = {"version": 1, **{key: manifest[key] for key in ("layout", "packs", "placements")}}
    report = (await server.post("/v1/lobbies/validate", again)).ok()
    assert [seat["pack"] for seat in report["seats"]] == ["hero", None, None]

    assert "a cannot be read as JSON" in (await upload("{,")).json["message"]
    assert (await upload("{}", seats=5)).json["error"] == "invalid_body"
