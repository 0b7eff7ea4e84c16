"""Stored state comes back whole, or is refused with the field named."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

import msgspec
import pytest

from examples.hearts import Hearts
from realtime.games.arena import Arena
from realtime.games.game import Game
from realtime.games.poker import Poker
from realtime.games.settings import Settings
from realtime.games.stored import Misfit, load_game, store_game

SECRET = "AsKd"


class Cup(msgspec.Struct, frozen=True):
    dice: tuple[int, ...] = ()
    face: Literal["up", "down"] = "up"


class Roll(msgspec.Struct, tag=True):
    cup: Cup


class Pass(msgspec.Struct, tag=True):
    seat: int = 0


class Packed(msgspec.Struct, array_like=True, tag=True):
    cup: Cup


class Pair(NamedTuple):
    cup: Cup


class Note(TypedDict):
    cup: Cup


@dataclass
class Box:
    cup: Cup


class Round(msgspec.Struct):
    players: list[Cup]


class Dice(Game, kw_only=True):
    hand: Round | None = None
    by_name: dict[str, Cup] = {}
    by_cup: dict[Cup, Cup] = {}
    moves: list[Roll | Pass | int] = []
    both: tuple[int, Cup] | None = None
    packed: Packed | None = None
    pair: Pair | None = None
    note: Note | None = None
    box: Box | None = None


def stored(**fields):
    return msgspec.msgpack.encode({"settings": {}, **fields})


def everywhere(cup):
    return {
        "hand.players[]": {"hand": {"players": [{}, cup]}},
        "by_name[]": {"by_name": {SECRET: cup}},
        "by_cup[]": {"by_cup": {Cup(): cup}},
        "moves[].cup": {"moves": [3, {"type": "Pass", "seat": 1}, {"type": "Roll", "cup": cup}]},
        "both[]": {"both": [1, cup]},
        "packed.cup": {"packed": ["Packed", cup]},
        "pair.cup": {"pair": [cup]},
        "note.cup": {"note": {"cup": cup}},
        "box.cup": {"box": {"cup": cup}},
    }


def refusal(kind, body, version=1):
    with pytest.raises(Misfit) as caught:
        load_game(kind, body, version)
    assert SECRET not in str(caught.value)
    assert caught.value.__cause__ is None
    assert caught.value.__context__ is None or caught.value.__suppress_context__
    return str(caught.value)


@pytest.mark.parametrize("path", everywhere({}))
def test_a_new_field_with_a_default_loads_and_a_renamed_one_is_named(path):
    game = load_game(Dice, stored(**everywhere({"dice": [6]})[path]), 1)
    assert "dice=(6,), face='up'" in repr(game)
    assert load_game(Dice, store_game(game), 1) == game
    assert f"`{path}.bones`" in refusal(Dice, stored(**everywhere({"bones": SECRET})[path]))


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"pot": SECRET}, "pot"),
        ({"hand": {}}, "hand.players"),
        ({"hand": {"players": [{"dice": SECRET}]}}, "hand.players[].dice"),
        ({"by_name": {SECRET: {"face": SECRET}}}, "by_name[].face"),
        ({"by_name": {"a": {"face": f"x - at `$.{SECRET}`"}}}, "by_name[].face"),
        ({"by_name": {7: {}}}, "by_name"),
        ({"moves": [{"type": SECRET}]}, "moves[].type"),
        ({"packed": ["Packed", {}, SECRET]}, "packed.2"),
        ({"settings": {"sides": 6}}, "settings.sides"),
    ],
)
def test_a_misfit_names_the_field_and_no_value(fields, path):
    assert f"`{path}`" in refusal(Dice, stored(**fields))


def test_bytes_that_are_no_state_are_a_misfit():
    assert "`settings`" in refusal(Dice, msgspec.msgpack.encode({}))
    assert "state" in refusal(Dice, msgspec.msgpack.encode(SECRET))
    assert "DecodeError" in refusal(Dice, stored()[:-1])


class Second(Game, kw_only=True):
    version = 2
    dice: list[int] = []

    @classmethod
    def migrate(cls, state, version):
        state["dice"] = [int(die) for die in state.pop("bones")]
        return state


def test_an_older_version_is_migrated_and_then_checked():
    assert load_game(Second, stored(bones="66"), 1) == Second(settings=Settings(), dice=[6, 6])
    assert "`cups`" in refusal(Second, stored(bones="66", cups=SECRET), 1)
    assert "migration raised ValueError" in refusal(Second, stored(bones=[SECRET]), 1)


def test_a_version_with_no_way_to_the_present_one_is_a_misfit():
    assert "version 3" in refusal(Second, stored(), 3)
    assert "no migration" in refusal(Dice, stored(), 0)


@pytest.mark.parametrize("kind", [Poker, Arena, Hearts])
def test_a_game_stored_in_format_1_opens_whole(kind):
    body = (Path(__file__).parent / "format_1" / f"{kind.name}.msgpack").read_bytes()
    kept = msgspec.msgpack.decode(store_game(load_game(kind, body, 1)))
    before = msgspec.msgpack.decode(body)
    assert {field: kept[field] for field in before} == before
    assert not any(kept[field] for field in kept.keys() - before.keys())
