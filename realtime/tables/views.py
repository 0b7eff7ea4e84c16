"""What a caller is shown of a table: the game's view, and around it the people."""

from typing import Any

import msgspec

from realtime.games.game import View
from realtime.players.registry import Players
from realtime.runtime.clock import iso
from realtime.tables.progress import show_prompt
from realtime.tables.table import Table

BOT_PREFIX = "bot:"


class Person(msgspec.Struct, rename="camel", gc=False):
    player_id: str
    username: str


class Seated(Person, gc=False):
    is_bot: bool


Seats = dict[str, Seated | None] | list[Seated | None]
SeatIds = dict[str, str | None] | list[str | None]


class Views:
    def __init__(self, players: Players) -> None:
        self._players = players

    def name(self, player_id: str) -> str:
        player = self._players.find(player_id)
        return player.username if player else "Former player"

    def person(self, player_id: str) -> Person:
        return Person(player_id, self.name(player_id))

    def seated(self, player_id: str | None) -> Seated | None:
        if player_id is None:
            return None
        if player_id.startswith(BOT_PREFIX):
            return Seated(player_id, "Bot", True)
        return Seated(player_id, self.name(player_id), False)

    def seats(self, table: Table) -> Seats:
        return table.by_seat([self.seated(player_id) for player_id in table.seat_ids()])

    def state(self, table: Table, player_id: str) -> View:
        seat = table.seat_of(player_id)
        view: View
        # The reference client draws the waiting room for any view that has a `status`.
        if table.status == "waiting":
            view = {"status": "waiting", "seats": self.seats(table)}
        elif seat is None:
            view = table.game.view(None) | {"status": "spectating", "seats": self.seats(table)}
        else:
            view = table.game.view(seat) | {
                "gameId": table.game_id,
                "players": table.by_seat(table.seat_ids()),
                "playerNames": self.seats(table),
            }
            if seat in table.prompts:
                view["prompt"] = show_prompt(table.prompts[seat])
        host_seat = table.seat_of(table.host_id)
        return view | {
            "tableId": table.id,
            "gameType": table.game_type,
            "name": table.name,
            "seq": table.seq,
            "mySeat": None if seat is None else table.seat_name(seat),
            "observers": [self.person(observer) for observer in table.observers],
            "isHost": player_id == table.host_id,
            "hostSeat": None if host_seat is None else table.seat_name(host_seat),
            "table": self._details(table, player_id),
        }

    def _details(self, table: Table, player_id: str) -> dict[str, Any]:
        outcome = table.game.outcome() if table.finished else None
        return {
            "hostPlayerId": table.host_id,
            "status": table.status,
            "finished": outcome is not None,
            "winners": outcome and [table.seat_name(seat) for seat in outcome.winners],
            "visibility": table.visibility,
            "joinPolicy": table.join_policy,
            "spectating": table.spectating,
            "spectatorOnly": player_id in table.spectators_only,
            "settings": table.game.settings.public(),
            "hands": table.hands,
            "away": [table.seat_name(seat) for seat, human in table.humans() if human.away],
            "toAct": [
                {
                    "seat": table.seat_name(seat),
                    "deadline": prompt.deadline and iso(prompt.deadline),
                }
                for seat, prompt in table.prompts.items()
            ],
        }
