"""A game's own types are what /openapi.json says of it, and what it really sends."""

from random import Random

import msgspec
import pytest

from realtime.games.actions import random_action
from realtime.games.arena import Arena
from realtime.games.catalogue import BadPlugin, load_game_file, load_games
from realtime.games.conformance import Nonconforming, check_game
from realtime.games.events import VIEW_CHANGED
from realtime.games.poker import Poker
from realtime.games.sample import sample_game
from realtime.games.spades import Spades
from tests.games.test_cash_game import Crowd
from tests.operations.described import validator
from tests.support.tables import TableHandle

COIN = """
from typing import Literal, TypedDict

from realtime.games.events import EventType
from realtime.games.game import Game, Outcome


class Call(TypedDict):
    type: Literal["call"]
    side: Literal["heads", "tails"]


class Place(TypedDict):
    called: bool


CALLED = EventType("CALLED", Call)


class Coin(Game, kw_only=True):
    name = "coin"
    event_types = (CALLED,)

    dealt: bool = False
    called: bool = False

    def seat_names(self):
        return range(2)

    def deal(self, rng):
        self.dealt = True
        return []

    def to_act(self):
        return [0] if self.dealt and not self.called else []

    def legal(self, seat) -> list[Call]:
        return [{"type": "call", "side": "heads"}] if seat in self.to_act() else []

    def apply(self, seat, action):
        self.called = True
        return [CALLED.of(action)]

    def view(self, seat) -> Place:
        return {"called": self.called}

    def outcome(self):
        return Outcome([0]) if self.called else None
"""


@pytest.fixture
def coin_file(tmp_path):
    def coin_file(old="", new=""):
        assert old in COIN
        (tmp_path / "coin.py").write_text(COIN.replace(old, new))
        return tmp_path / "coin.py"

    return coin_file


def fits(document, name, value):
    return validator(document, {"$ref": f"#/components/schemas/{name}"}).is_valid(value)


async def serve_coin(start_server, path):
    server = await start_server(game_files=(path,))
    table = TableHandle("coin", await server.guest())
    (await table.host.post("/api/tables", {"tableId": table.id, "gameType": "coin"})).ok()
    (await table.do(table.host, "add-bot", seat=1)).ok()
    _, view = await table.due()
    return (await server.get("/openapi.json")).ok(), view


async def test_a_typed_plug_in_is_described_beside_the_other_games(start_server, coin_file):
    document, view = await serve_coin(start_server, coin_file())
    assert fits(document, "TableView", view) and fits(document, "coin.Place", view)
    assert "folded" in document["components"]["schemas"]["poker.Place"]["properties"]
    folding = view["prompt"] | {"legal": [{"type": "fold"}]}
    for wrong in ({"called": 1}, {"gameType": "poker"}, {"prompt": folding}):
        assert not fits(document, "TableView", view | wrong)
    call = view["prompt"]["legal"][0]
    assert fits(document, "TableEvent", {"type": "CALLED", "payload": call})
    assert not fits(document, "TableEvent", {"type": "CALLED", "payload": {}})
    assert fits(document, "ShownPrompt", folding) and fits(document, "ShownPrompt", view["prompt"])
    assert not fits(document, "ShownPrompt", view["prompt"] | {"legal": [{"type": "nap"}]})


@pytest.mark.parametrize(
    ("old", "new"),
    [("-> Place", '-> "Unimported"'), ("    called: bool\n", "    called: complex\n")],
)
async def test_types_that_cannot_be_read_leave_a_view_open(start_server, coin_file, old, new):
    document, view = await serve_coin(start_server, coin_file(old, new))
    assert fits(document, "coin.view", view | {"anything": 1})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('{"called": self.called}', '{"called": 1}', r"A view does not fit.*\$.called"),
        ('{"called": self.called}', '{"called": True, "more": 1}', "a key that the type lacks"),
        ('"side": "heads"', '"side": "edge"', "legal action .*edge"),
    ],
)
def test_conformance_holds_a_game_to_its_types(coin_file, old, new, words):
    with pytest.raises(Nonconforming, match=words):
        check_game(*load_game_file(coin_file(old, new)))


@pytest.mark.parametrize("name", ["team", "version"])
def test_a_field_may_not_hide_a_part_of_the_interface(coin_file, name):
    with pytest.raises(BadPlugin, match=f"Rename the field '{name}'"):
        load_games([coin_file("    dealt: bool", f"    {name}: int = 0\n    dealt: bool")])


def spades_events(rng):
    game = sample_game(Spades)
    while not game.outcome():
        yield from game.deal(rng)
        while due := game.to_act():
            legal = game.legal(due[0])
            options = legal[-2:] if game.current.withheld(due[0]) else legal
            yield from game.apply(due[0], random_action(options, rng))


def crowd_events(kind, rng):
    crowd = Crowd(kind, rng)
    return [event for _ in range(400) for event in crowd.step()]


def cards_shown_after_a_fold():
    game = Poker(settings=msgspec.convert(Poker.sample_settings(), Poker.settings_type()))
    for seat in range(2):
        game.buy_in(seat, 100)
    game.deal(Random(0))
    game.apply(0, {"type": "fold"})
    return game.show_cards(0, game.view(0)["places"][0]["cards"])


@pytest.mark.parametrize("kind", [Spades, Poker, Arena])
def test_a_game_sends_every_event_that_it_declares_and_no_other(kind):
    sent = set()
    for rng in map(Random, range(12)):
        events = spades_events(rng) if kind is Spades else crowd_events(kind, rng)
        sent |= {event.type for event in events if event != VIEW_CHANGED}
    if kind is Poker:
        sent |= {event.type for event in cards_shown_after_a_fold()}
    assert sent == {event.name for event in kind.event_types}
