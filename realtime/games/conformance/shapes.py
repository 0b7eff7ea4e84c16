"""Holds a game to the types that it declares, since /openapi.json promises them to clients."""

from collections.abc import Sequence
from typing import Any

import msgspec

from realtime.games.conformance.promises import Nonconforming, require, viewers
from realtime.games.declared import legal_types, view_types
from realtime.games.events import VIEW_CHANGED, Event
from realtime.games.game import Game


class Shapes:
    def __init__(self, kind: type[Game]) -> None:
        self._views = list(map(msgspec.json.Decoder, view_types(kind)))
        self._legal = list(map(msgspec.json.Decoder, legal_types(kind)))
        self._events = {one.name: msgspec.json.Decoder(one.payload) for one in kind.event_types}

    def check(self, game: Game, events: Sequence[Event]) -> None:
        for viewer in viewers(game) if self._views else ():
            _require_fit(game.view(viewer), self._views, "A view")
        for seat in range(len(game.seat_names())) if self._legal else ():
            for entry in game.legal(seat):
                _require_fit(entry, self._legal, f"The legal action {entry}")
        for item in events if self._events else ():
            if item != VIEW_CHANGED:
                require(item.type in self._events, f"{item.type} is not in event_types")
                _require_fit(item.payload, [self._events[item.type]], item.type)


def _require_fit(value: Any, decoders: Sequence[msgspec.json.Decoder[Any]], what: str) -> None:
    sent, faults = msgspec.json.encode(value), []
    for decoder in decoders:
        try:
            kept = msgspec.json.encode(decoder.decode(sent))
        except msgspec.ValidationError as fault:
            faults.append(str(fault))
        else:
            if msgspec.json.decode(kept) == msgspec.json.decode(sent):
                return
            faults.append("It has a key that the type lacks")
    raise Nonconforming(f"{what} does not fit its declared type: {'; '.join(faults)}")
