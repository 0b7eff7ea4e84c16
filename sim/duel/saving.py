"""Keeps the hands for `--save`."""

import tempfile
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import msgspec
import zstandard

from realtime.games.events import SPECTATORS, Event
from realtime.games.game import Game
from sim.duel.schedule import Leg


class Recorder:
    """Writes one leg's hands, with every seat's cards."""

    def __init__(self, save_as: str | None, names: Sequence[str]) -> None:
        self._save_as, self._names = save_as, names
        self._hands: list[bytes] = []

    def add(self, game: Game, deal: int, hand: int, events: Sequence[Event]) -> None:
        if self._save_as is None:
            return
        told = [
            {"type": event.type, "payload": event.payload, "to": _audience(game, event)}
            for event in events
            if event.to != SPECTATORS and event.type != "TABLE_UPDATED"
        ]
        if self._save_as == "phhs":
            dealt_in = [{"seat": seat, "username": name} for seat, name in enumerate(self._names)]
            summary = game.hand_summary() | {"number": deal + 1, "dealtIn": dealt_in}
            self._hands.append(game.exporters["phh"](summary, told).encode())
        else:
            seats = zip(game.seat_names(), self._names, strict=False)
            record = {
                "gameType": game.name,
                "deal": deal + 1,
                "hand": hand + 1,
                "players": [{"seat": seat, "name": name} for seat, name in seats],
                "summary": game.hand_summary(),
                "events": told,
            }
            self._hands.append(msgspec.json.encode(record))

    def packed(self) -> bytes:
        return zstandard.compress(msgspec.msgpack.encode(self._hands)) if self._hands else b""


def _audience(game: Game, event: Event) -> str | int | None:
    return None if event.to is None or event.to < 0 else game.seat_names()[event.to]


class Spool:
    """Holds hands in a file with no name until play is over, since bots could read any other."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[Leg, tuple[int, int]] = {}

    def keep(self, leg: Leg, hands: bytes) -> None:
        self._places[leg] = self._file.tell(), self._file.write(hands)

    def save(self, legs: Iterable[Leg], path: Path, save_as: str) -> None:
        numbers = count(1)
        with path.open("wb") as saved:
            for leg in legs:
                start, length = self._places[leg]
                self._file.seek(start)
                for hand in msgspec.msgpack.decode(zstandard.decompress(self._file.read(length))):
                    heading = b"[%d]\n" % next(numbers) if save_as == "phhs" else b""
                    saved.write(heading + hand + b"\n")

    def close(self) -> None:
        self._file.close()
