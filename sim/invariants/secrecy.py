"""Where in a message a card may stand. Anywhere else it is a leak."""

import re
from collections.abc import Collection, Hashable
from random import Random
from typing import Any

import msgspec

from realtime.client.seating import SeatName
from realtime.games.actions import random_action
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.sample import sample_game

Json = dict[str, Any]
Cards = list[Hashable]

_encode = msgspec.json.Encoder().encode


class Leak(Exception):
    """What a viewer was shown."""


class Secrecy:
    """Each method raises `Leak`, or returns the cards that were shown as the viewer's own.

    `seat` is None for a spectator. The caller checks that no two viewers own the same card.
    """

    def in_event(self, type: str, payload: Json, seat: SeatName | None) -> Cards:
        raise NotImplementedError

    def in_view(self, view: Json, seat: SeatName | None) -> Cards:
        raise NotImplementedError


def _only_under(keys: Collection[str], card: re.Pattern[bytes], value: Json, where: str) -> None:
    if card.search(_encode({key: part for key, part in value.items() if key not in keys})):
        found = [key for key in value if key not in keys and card.search(_encode([value[key]]))]
        raise Leak(f"a card in {where}.{found[0] if found else '?'}")


def _only_for(owner: object, seat: SeatName | None, what: str) -> None:
    if seat is None or owner != seat:
        raise Leak(f"seat {owner}'s {what}")


class SpadesSecrecy(Secrecy):
    _CARD = re.compile(rb'"rank":')
    _IN_EVENTS = {
        "CARD_PLAYED": ("card", "currentTrick"),
        "TRICK_COMPLETE": ("plays",),
        "HAND_DEALT": ("myHand",),
        "HAND_REVEALED": ("myHand",),
    }
    _IN_PUBLIC = ("currentTrick", "completedTricks", "handHistory")
    _IN_OWN = (*_IN_PUBLIC, "myHand", "validCards", "prompt", "blindNilExchange")

    def in_event(self, type: str, payload: Json, seat: SeatName | None) -> Cards:
        _only_under(self._IN_EVENTS.get(type, ()), self._CARD, payload, type)
        return self._own(payload)

    def in_view(self, view: Json, seat: SeatName | None) -> Cards:
        _only_under(self._IN_PUBLIC if seat is None else self._IN_OWN, self._CARD, view, "view")
        if (exchange := view.get("blindNilExchange")) and exchange["cardsFromBlind"]:
            _only_for(exchange["currentBlindNilSeat"], seat, "passed cards")
        return self._own(view)

    def _own(self, holder: Json) -> Cards:
        hand = holder.get("myHand", ())
        if hand and holder.get("blindNilEligible"):
            raise Leak("a hand that is withheld for blind nil")
        return [f"{card['rank']} of {card['suit']}" for card in hand]


class PokerSecrecy(Secrecy):
    _CARD = re.compile(rb'"[2-9TJQKA][cdhs]"')
    _IN_EVENTS = {
        "HOLE_CARDS": ("cards",),
        "CARDS_SHOWN": ("cards",),
        "BOARD_DEALT": ("cards", "board"),
        "HAND_ENDED": ("board", "shown"),
    }

    def in_event(self, type: str, payload: Json, seat: SeatName | None) -> Cards:
        _only_under(self._IN_EVENTS.get(type, ()), self._CARD, payload, type)
        if type != "HOLE_CARDS":
            return []
        _only_for(payload["seat"], seat, "hole cards")
        return list(payload["cards"])

    def in_view(self, view: Json, seat: SeatName | None) -> Cards:
        _only_under(("board", "places", "result"), self._CARD, view, "view")
        result = view["result"] or {"shown": []}
        _only_under(self._IN_EVENTS["HAND_ENDED"], self._CARD, result, "view.result")
        shown = [hand["seat"] for hand in result["shown"]]
        own: Cards = []
        for place in filter(None, view["places"]):
            _only_under(("cards",), self._CARD, place, "view.places")
            if place["folded"] and place["seat"] in shown:
                raise Leak(f"the folded hand of seat {place['seat']}")
            if place["cards"] and place["seat"] not in shown:
                _only_for(place["seat"], seat, "hole cards")
                own += place["cards"]
        return own


class ArenaSecrecy(Secrecy):
    _CARDS = 13

    def in_event(self, type: str, payload: Json, seat: SeatName | None) -> Cards:
        if "card" in payload:
            _only_for(payload.get("seat"), seat, "sealed bid")
        return []

    def in_view(self, view: Json, seat: SeatName | None) -> Cards:
        if view["myBid"] is not None and (seat is None or not view["places"][seat]["hasBid"]):
            raise Leak("another's sealed bid as myBid")
        for place in filter(None, view["places"]):
            if place["hasBid"] and len(place["cards"]) + len(view["rounds"]) != self._CARDS:
                _only_for(place["seat"], seat, "sealed bid, by its absence from the cards")
        return []


class LearnedSecrecy(Secrecy):
    """For a plug-in: a spectator never gets what the game, played here, gives only to seats."""

    _MOVES = 2000

    def __init__(self, kind: type[Game]) -> None:
        self._private: set[str] = set()
        self._public: set[str] = set()
        rng, moves = Random(0), 0
        while moves < self._MOVES:
            moves += 1 + self._learn_from(sample_game(kind), rng)
        self._private -= self._public

    def in_event(self, type: str, payload: Json, seat: SeatName | None) -> Cards:
        if seat is None and type in self._private:
            raise Leak(f"the private event {type}")
        return []

    def in_view(self, view: Json, seat: SeatName | None) -> Cards:
        for key in view if seat is None else ():
            if f"view.{key}" in self._private and key != "mySeat":
                raise Leak(f"the private view.{key}")
        return []

    def _learn_from(self, game: Game, rng: Random) -> int:
        if isinstance(game, ChipGame):
            for seat in range(len(game.seat_names())):
                game.buy_in(seat, game.buy_in_range(seat)[1])
        for moves in range(self._MOVES):
            if due := game.to_act():
                events = game.apply(due[0], random_action(game.legal(due[0]), rng))
            elif game.outcome() or (isinstance(game, ChipGame) and not game.next_players()):
                return moves
            else:
                events = game.deal(rng)
            for event in events:
                to_a_seat = event.to is not None and event.to >= 0
                (self._private if to_a_seat else self._public).add(event.type)
            self._private.update(f"view.{key}" for key in game.view(0))
            self._public.update(f"view.{key}" for key in game.view(None))
        return self._MOVES
