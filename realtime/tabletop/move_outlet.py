"""The protocol of our own page, which says what it means and has each move answered."""

from typing import Any

import msgspec

from realtime.runtime.refusal import Refusal
from realtime.tabletop.messages import Incoming
from realtime.tabletop.outlet import Outlet, Shared, Visit
from realtime.tabletop.rules.moves import AnyMove, Name, Refused
from realtime.tabletop.rules.play import play
from realtime.tabletop.rules.tabletop import Key
from realtime.tabletop.rules.turn import Turn
from realtime.tabletop.rules.views import SHOWN_MAPS, view

_decode_move = msgspec.json.Decoder(AnyMove).decode


class MoveOutlet(Outlet):
    def __init__(self, shared: Shared, visit: Visit) -> None:
        super().__init__(shared, visit)
        self._answers: list[dict[str, Any]] = []

    def greet(self, returning: bool) -> None:
        self._send_sync()

    def hear(self, turn: Turn, message: Incoming) -> bool:
        if message.type == "ping":
            self._send({"type": "pong"})
        if message.type != "move":
            return False
        try:
            move = _decode_move(message.move)
            if isinstance(move, Name):
                self._check_name(move.name)
            results = play(turn, move)
        except msgspec.ValidationError as error:
            results = {"refused": f"That is not a move: {str(error)[:200]}."}
        except (Refused, Refusal) as refusal:
            results = {"refused": str(refusal)}
        self._answers.append({"n": message.number, **results})
        return True

    def complain(self, sentence: str) -> None:
        self._send({"type": "error", "value": sentence})

    def announce(self, notice: str | None) -> None:
        self._send({"type": "notice", "value": notice})

    def _check_name(self, name: str) -> None:
        """Anybody may go by the name that they have on the server, cut short if need be."""
        member = self.visit.member
        if member and not member.username.startswith(name):
            self._shared.sanctions.check_may_rename(member)

    def _send_update(self, owed: dict[Key, None]) -> None:
        value: dict[str, dict[str, Any]] = {}
        for key in owed:
            if key[0] in SHOWN_MAPS:
                value.setdefault(key[0], {})[key[1]] = view(self._table, key, self.player)
        answers, self._answers = self._answers, []
        if value or answers:
            now = self._shared.timestamp()
            self._send({"type": "update", "now": now, "value": value, "answers": answers})

    def _send_sync(self) -> None:
        table, player = self._table, self.player
        state = {
            name: {id: view(table, (name, id), player) for id in table.maps[name]}
            for name in SHOWN_MAPS
        }
        expires_at = self._shared.registry.lobby_store.entries[self.visit.lobby].expires_at
        now, expires = self._shared.timestamp(), round(expires_at * 1000) if expires_at else None
        self._send(
            {"type": "sync", "you": player, "now": now, "expiresAt": expires, "value": state}
        )
