"""What the simulator knows of each game: how to set it up, play it, and tell that it has ended.

`Script` alone is enough for any plug-in, since it reads everything from views. The built-in games
are followed by their events, as a frugal client would follow them.
"""

import contextlib
import shlex
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from realtime.client.botfile import BadBot
from realtime.client.seating import SeatName
from realtime.games.actions import Action, random_action
from realtime.games.catalogue import BadPlugin, load_game_file, load_games
from realtime.games.chip_game import ChipGame
from realtime.games.game import Game
from realtime.games.sample import sample_game
from realtime.games.validation import InvalidSettings, setting_names, unknown_setting
from sim.house_rules import random_house_rules
from sim.invariants import secrecy
from sim.invariants.secrecy import Json
from sim.own_bot import OwnBot

TABLETOP = "tabletop"
BUILT_IN = ("spades", "poker", "arena", TABLETOP)
# Leaves a wallet enough for several sittings.
MOST_BUY_IN = 1000


class UnknownSetting(Exception):
    """None of the run's games has it."""


class Style(Enum):
    # Sensibly, so that games last as long as people's do, and nobody times out.
    CALM = auto()
    # With odd moves, so that rare rules are reached.
    WILD = auto()
    # So that the game ends soon.
    HASTY = auto()


class Script:
    # The events that say, by their `seat`, who has moved. With none, bots need views.
    move_events: frozenset[str] = frozenset()
    # The event that ends a game. At a table with chips it is a hand, or a match.
    end_event: str | None = None
    calm_settings: dict[str, Any] = {}
    other_turn_timers: Sequence[tuple[Json, float | None]] = ()

    def __init__(self, kind: type[Game], wanted: Json, bot: OwnBot | None) -> None:
        """`wanted` are the user's settings, which win over any of the simulator's."""
        game = sample_game(kind, wanted)
        self.kind = kind
        self.wanted = wanted
        self.bot = bot
        self.name = kind.name
        self.creation_path = f"/api/games/{kind.name}/tables"
        self.seats: Sequence[SeatName] = game.seat_names()
        self.settings: dict[str, Any] = {}
        self.buy_in: int | None = None
        self.top_up = 0
        if isinstance(game, ChipGame):
            least, most = game.buy_in_range(0)
            self.settings = game.sample_settings() | wanted
            self.buy_in, self.top_up = max(least, min(most, MOST_BUY_IN)), least
        self.secrecy = self._secrecy(kind)
        # Settings that a table may be given, and how long a turn then lasts.
        self.turn_timers: list[tuple[Json, float | None]] = [({}, game.turn_seconds())]
        self._calm: Json = {}
        if not any(name.startswith("turnTime") for name in wanted):
            self.turn_timers += self.other_turn_timers
            # They are left out if they do not go with the user's.
            with contextlib.suppress(InvalidSettings):
                sample_game(kind, self.calm_settings | wanted)
                self._calm = self.calm_settings

    @property
    def chips(self) -> bool:
        return self.buy_in is not None

    def creation(self, table_id: str, style: Style) -> Json:
        calm = self._calm if style is Style.CALM else {}
        return {"tableId": table_id, "settings": self.settings | calm | self.wanted}

    def kind_of(self, settings: Json) -> str:
        """What a report calls a game with these settings."""
        return self.name

    def choose(
        self, legal: Sequence[Action], hand: list[Json], style: Style, rng: Random
    ) -> Action:
        return random_action(legal, rng)

    def is_behind(self, view: Json) -> bool:
        """Whether the viewer is losing. Where that cannot be told, they fear so."""
        stakes = view["table"]["onLeaving"]
        return not stakes or stakes["chips"] < self.buy_in

    def rake_between(self, hands: list[Json], leavers: int) -> tuple[int, float]:
        """The least and the most that the house can have taken, by a table's history."""
        return 0, float("inf")

    def _secrecy(self, kind: type[Game]) -> secrecy.Secrecy:
        return secrecy.LearnedSecrecy(kind)


class SpadesScript(Script):
    move_events = frozenset({"BID_PLACED", "CARD_PLAYED", "HAND_REVEALED"})
    end_event = "GAME_OVER"
    other_turn_timers = (({"turnTimeSec": 30}, 30), ({"turnTimeSec": 120}, 120))

    def creation(self, table_id: str, style: Style) -> Json:
        body, rng = super().creation(table_id, style), Random(table_id)
        if style is Style.WILD and not self.wanted and rng.random() < 0.5:
            body["settings"] |= random_house_rules(rng)
        return body

    def kind_of(self, settings: Json) -> str:
        return "spades with house rules" if "maxHands" in settings else self.name

    def is_behind(self, view: Json) -> bool:
        scores = view["scores"]
        ours = scores["ns" if view["mySeat"] in ("north", "south") else "ew"]
        # A tie counts, so that the first hand has its sore losers too.
        return bool(ours == min(scores.values()))

    def choose(
        self, legal: Sequence[Action], hand: list[Json], style: Style, rng: Random
    ) -> Action:
        if legal[0]["type"] != "bid":
            return random_action(legal, rng)
        numbers = [action for action in legal if isinstance(action.get("bid"), int)]
        if style is Style.HASTY:
            # Not always the most: two teams that fail the same contract stay level for ever.
            return rng.choice(numbers[-3::2])
        if style is Style.WILD and rng.random() < 0.3:
            # Nil, blind nil and reveal come last.
            return rng.choice(legal[-3:])
        if legal[-1]["type"] == "reveal":
            return legal[-1]
        # A total for the team, since the second bid is one: our sure tricks and a usual partner's.
        honours = sum(card["rank"] in ("A", "K") for card in hand)
        spades = sum(card["suit"] == "spades" for card in hand)
        tricks = 3 + (honours + spades) // 2
        return min(numbers, key=lambda action: abs(action["bid"] - tricks))

    def _secrecy(self, kind: type[Game]) -> secrecy.Secrecy:
        return secrecy.SpadesSecrecy()


class PokerScript(Script):
    move_events = frozenset({"PLAYER_ACTED"})
    end_event = "HAND_ENDED"
    calm_settings = {"turnTimerEnabled": False}
    other_turn_timers = (({"turnTimerEnabled": False}, None),)

    def choose(
        self, legal: Sequence[Action], hand: list[Json], style: Style, rng: Random
    ) -> Action:
        fold, stay, *raises = legal
        roll = rng.random()
        if style is not Style.CALM and roll > 0.9:
            return random_action(legal, rng)
        if raises and roll < 0.1:
            return {"type": "raise", "amount": raises[0]["min"]}
        return fold if stay["type"] == "call" and roll < 0.4 else stay

    def rake_between(self, hands: list[Json], leavers: int) -> tuple[int, float]:
        rake = sum(hand["rake"] for hand in hands)
        return rake, rake

    def _secrecy(self, kind: type[Game]) -> secrecy.Secrecy:
        return secrecy.PokerSecrecy()


class ArenaScript(Script):
    move_events = frozenset({"BID_SEALED"})
    end_event = "MATCH_ENDED"
    calm_settings = {"turnTimerEnabled": False, "minBuyIn": 2}
    other_turn_timers = (({"turnTimerEnabled": False}, None),)

    def rake_between(self, hands: list[Json], leavers: int) -> tuple[int, float]:
        settled = {hand["matchNumber"]: hand["result"] for hand in hands}.values()
        rake = sum(result["rake"] for result in settled if result)
        # Leaving between two cycles can end a match, and the history lists only cycles.
        unlisted = min(leavers, sum(result is None for result in settled))
        return rake, rake + unlisted * self.settings["rakeCap"]

    def _secrecy(self, kind: type[Game]) -> secrecy.Secrecy:
        return secrecy.ArenaSecrecy()


_SCRIPTS = {"spades": SpadesScript, "poker": PokerScript, "arena": ArenaScript}


class Repertoire(NamedTuple):
    """The games of one run."""

    # As `--game` takes them.
    given: Sequence[str]
    scripts: list[Script]
    tabletop: bool
    files: tuple[Path, ...]

    @classmethod
    def of(cls, given: Sequence[str]) -> "Repertoire":
        """Raises `BadPlugin` for what is neither a game's name nor a file of games."""
        words = list(dict.fromkeys(word.strip() for word in given))
        files = tuple(Path(word) for word in words if word.lower().endswith(".py"))
        games = load_games(files)
        names = [word.lower() for word in words if not word.lower().endswith(".py")]
        names += [kind.name for file in files for kind in load_game_file(file)]
        for name in names:
            if name not in games and name != TABLETOP:
                known = ", ".join([*games, TABLETOP])
                raise BadPlugin(f"No game is named {name!r}. Give {known} or FILE.py.")
        refereed = [name for name in dict.fromkeys(names) if name != TABLETOP]
        scripts = [_SCRIPTS.get(name, Script)(games[name], {}, None) for name in refereed]
        return cls(words, scripts, TABLETOP in names, files)

    def played_with(self, settings: Json, bot_file: str | None) -> "Repertoire":
        """Each game takes those of `settings` that it has.

        Raises `BadBot`, `InvalidSettings` or `UnknownSetting`.
        """
        names = {script: setting_names(script.kind.settings_type()) for script in self.scripts}
        known = [name for some in names.values() for name in some]
        for name in settings:
            if name not in known:
                raise UnknownSetting(unknown_setting(name, known))
        if bot := OwnBot(Path(bot_file)) if bot_file is not None else None:
            if not self.scripts:
                raise BadBot("A bot file cannot play on the tabletop. Name another --game.")
            bot.load()
        scripts = [
            type(script)(script.kind, {k: v for k, v in settings.items() if k in its}, bot)
            for script, its in names.items()
        ]
        return self._replace(scripts=scripts)

    def at(self, table_number: int) -> Script | None:
        """Tables take the games in turn. None is the tabletop."""
        turns: list[Script | None] = [*self.scripts, *[None] * self.tabletop]
        return turns[table_number % len(turns)]

    @property
    def arguments(self) -> str:
        return " ".join(f"--game {shlex.quote(word)}" for word in self.given)
