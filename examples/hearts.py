"""Hearts for four, as a plug-in game. Serve it with `tableside serve --game examples/hearts.py`."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, Any, ClassVar

import msgspec

from realtime.games.actions import Action, IllegalAction
from realtime.games.encoding import Encoding, marks, squashed
from realtime.games.events import Event, event
from realtime.games.game import Bot, Game, Outcome, View, play_at_random, shuffled
from realtime.games.settings import Settings

SEATS = ("north", "east", "south", "west")
RANKS = "23456789TJQKA"
DECK = [rank + suit for suit in "CDSH" for rank in RANKS]
# By hand, in rotation: where cards are passed, and how many seats clockwise that is.
PASSES = (("left", 1), ("right", 3), ("across", 2), ("none", 0))
ALL_POINTS = 26


def points_in(card: str) -> int:
    return 13 if card == "QS" else int(card[1] == "H")


def rank_of(card: str) -> int:
    return RANKS.index(card[0])


def by_seat(values: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(SEATS, values, strict=True))


def duck(view: View, legal: Sequence[Action], rng: Random) -> Action:
    """A bot that passes its highest cards, and stays under the trick when it can."""
    if view["phase"] == "passing":
        return {"type": "pass", "cards": sorted(view["hand"], key=rank_of)[-3:]}
    cards = sorted((action["card"] for action in legal), key=rank_of)
    trick = [play["card"] for play in view["trick"]]
    if trick and cards[0][1] != trick[0][1]:
        return {"type": "play", "card": max(reversed(cards), key=points_in)}
    top = max((rank_of(card) for card in trick if card[1] == trick[0][1]), default=-1)
    under = [card for card in cards if rank_of(card) < top]
    return {"type": "play", "card": under[-1] if under else cards[0]}


def observe(view: View, picked: Sequence[str]) -> list[float]:
    """For training: four sets of cards, two flags, and each seat's points, starting with mine."""
    tricks = [[play["card"] for play in view[key]] for key in ("trick", "lastTrick")]
    values = []
    for cards in (view["hand"], picked, *tricks):
        values += marks(len(DECK), map(DECK.index, cards))
    values += [view["phase"] == "passing", view["heartsBroken"]]
    me = SEATS.index(view["mySeat"])
    for seat in SEATS[me:] + SEATS[:me]:
        values += [view["pointsThisHand"][seat] / ALL_POINTS, squashed(view["scores"][seat], 50)]
    return values


def number(view: View, legal: Sequence[Action]) -> dict[int, Action]:
    """For training: to pass a card or to play it is that card's place in the deck."""
    return {DECK.index(action["card"]): action for action in legal}


class HeartsSettings(Settings, kw_only=True, frozen=True):
    losing_score: Annotated[int, msgspec.Meta(ge=1, le=500)] = 100
    turn_time_sec: Annotated[int, msgspec.Meta(ge=1, le=86400)] | None = None


class Play(msgspec.Struct):
    seat: str
    card: str


class Hearts(Game, kw_only=True):
    name: ClassVar[str] = "hearts"
    bots: ClassVar[Mapping[str, Bot]] = {"basic": Bot(play_at_random), "strong": Bot(duck)}
    stand_in: ClassVar[str] = "strong"
    encoding: ClassVar[Encoding] = Encoding(4 * len(DECK) + 10, observe, len(DECK), number)

    # These fields are the whole state. The server stores them and restores them.
    settings: HeartsSettings
    hand_number: int = 0
    scores: list[int] = msgspec.field(default_factory=lambda: [0] * 4)
    hands: list[list[str]] = msgspec.field(default_factory=lambda: [[], [], [], []])
    points: list[int] = msgspec.field(default_factory=lambda: [0] * 4)
    yet_to_pass: list[int] = []
    passed: dict[int, list[str]] = {}
    turn: int | None = None
    trick: list[Play] = []
    last_trick: list[Play] = []
    hearts_broken: bool = False

    def seat_names(self) -> Sequence[str]:
        return SEATS

    def turn_seconds(self) -> float | None:
        return self.settings.turn_time_sec

    def deal(self, rng: Random) -> list[Event]:
        deck = shuffled(DECK, rng)
        self.hand_number += 1
        self.hands = [sorted(deck[seat::4], key=DECK.index) for seat in range(4)]
        self.points = [0] * 4
        self.last_trick = []
        self.hearts_broken = False
        if self._passing()[1]:
            self.yet_to_pass = [0, 1, 2, 3]
        else:
            self._start_play()
        return [event("HAND_DEALT", {"hand": self.hands[seat]}, to=seat) for seat in range(4)]

    def to_act(self) -> Sequence[int]:
        return list(self.yet_to_pass) if self.turn is None else [self.turn]

    def legal(self, seat: int) -> list[Action]:
        if seat in self.yet_to_pass:
            return [{"type": "pass", "choose": 3, "from": list(self.hands[seat])}]
        if seat == self.turn:
            return [{"type": "play", "card": card} for card in self._playable(seat)]
        return []

    def apply(self, seat: int, action: Action) -> list[Event]:
        if action["type"] == "pass":
            return self._pass(seat, action["cards"])
        return self._play(seat, action["card"])

    def view(self, seat: int | None) -> View:
        view: View = {
            "phase": self._phase(),
            "handNumber": self.hand_number,
            "passDirection": self._passing()[0],
            "scores": by_seat(self.scores),
            "pointsThisHand": by_seat(self.points),
            "heartsBroken": self.hearts_broken,
            "lastTrick": msgspec.to_builtins(self.last_trick),
            "trick": msgspec.to_builtins(self.trick),
        }
        if seat is not None:
            view["hand"] = list(self.hands[seat])
        return view

    def outcome(self) -> Outcome | None:
        if max(self.scores) < self.settings.losing_score:
            return None
        winners = [seat for seat in range(4) if self.scores[seat] == min(self.scores)]
        return Outcome(winners, {"scores": by_seat(self.scores)})

    def hand_summary(self) -> dict[str, Any]:
        return {"points": by_seat(self.points), "scores": by_seat(self.scores)}

    def objection(self, seat: int, action: Action) -> IllegalAction:
        if seat in self.yet_to_pass:
            return IllegalAction("Pass three different cards from your hand.")
        if seat == self.turn:
            return IllegalAction(f"Play one of {', '.join(self._playable(seat))}.")
        return super().objection(seat, action)

    def _phase(self) -> str:
        if self.outcome():
            return "over"
        return "passing" if self.yet_to_pass else "playing"

    def _passing(self) -> tuple[str, int]:
        return PASSES[(self.hand_number - 1) % len(PASSES)]

    def _playable(self, seat: int) -> list[str]:
        hand = self.hands[seat]
        if "2C" in hand:
            return ["2C"]
        if not self.trick:
            return [card for card in hand if self.hearts_broken or card[1] != "H"] or hand
        following = [card for card in hand if card[1] == self.trick[0].card[1]]
        if following or self.last_trick:
            return following or hand
        return [card for card in hand if not points_in(card)] or hand

    def _pass(self, seat: int, cards: list[str]) -> list[Event]:
        self.yet_to_pass.remove(seat)
        self.passed[seat] = list(cards)
        self.hands[seat] = [card for card in self.hands[seat] if card not in cards]
        events = [event("CARDS_PASSED", {"seat": SEATS[seat]})]
        if self.yet_to_pass:
            return events
        # Nobody sees a passed card until all four have chosen.
        for giver in range(4):
            taker, given = (giver + self._passing()[1]) % 4, self.passed.pop(giver)
            self.hands[taker] = sorted(self.hands[taker] + given, key=DECK.index)
            events.append(event("CARDS_RECEIVED", {"cards": given}, to=taker))
        self._start_play()
        return events

    def _start_play(self) -> None:
        self.turn = next(seat for seat in range(4) if "2C" in self.hands[seat])

    def _play(self, seat: int, card: str) -> list[Event]:
        self.hands[seat].remove(card)
        self.trick.append(Play(SEATS[seat], card))
        self.hearts_broken |= card[1] == "H"
        self.turn = (seat + 1) % 4
        events = [event("CARD_PLAYED", self.trick[-1])]
        if len(self.trick) == 4:
            events.append(self._take_trick())
            if not self.hands[seat]:
                events += self._score_hand()
        return events

    def _take_trick(self) -> Event:
        following = [play for play in self.trick if play.card[1] == self.trick[0].card[1]]
        winner = max(following, key=lambda play: rank_of(play.card)).seat
        points = sum(points_in(play.card) for play in self.trick)
        self.turn = SEATS.index(winner)
        self.points[self.turn] += points
        self.last_trick, self.trick = self.trick, []
        return event("TRICK_TAKEN", {"seat": winner, "points": points})

    def _score_hand(self) -> list[Event]:
        self.turn = None
        if ALL_POINTS in self.points:
            # Shooting the moon: the other three get the points.
            self.points = [ALL_POINTS - taken for taken in self.points]
        self.scores = [old + new for old, new in zip(self.scores, self.points, strict=True)]
        events = [event("HAND_SCORED", self.hand_summary())]
        if outcome := self.outcome():
            events.append(event("GAME_OVER", {"winners": [SEATS[s] for s in outcome.winners]}))
        return events
