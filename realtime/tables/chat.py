"""Talk at a table."""

from realtime.games.events import event
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tables.faults import command
from realtime.tables.referee import Referee, seat_of
from realtime.tables.stream import Secret
from realtime.tables.table import Table
from realtime.tables.views import Views

MAX_CHARACTERS = 500
CHAT_RATE = (100, 50.0)


class Chat:
    def __init__(self, runtime: Runtime, players: Players, views: Views, referee: Referee) -> None:
        self._friends = players.friends
        self._views = views
        self._referee = referee
        self.recover = referee.recover
        self._rate = runtime.rate_limit(*CHAT_RATE, "chat messages")

    @command
    def say(self, table: Table, player_id: str, text: str) -> None:
        seat_of(table, player_id)
        text = text.strip()
        if not 0 < len(text) <= MAX_CHARACTERS:
            message = f"A chat message has from 1 to {MAX_CHARACTERS} characters."
            raise Refusal(400, "BAD_MESSAGE", message)
        self._rate.spend(player_id)
        username = self._views.name(player_id)
        said = event("CHAT", {"playerId": player_id, "username": username, "text": text})
        watching = (watcher.client.player_id for watcher in table.watchers)
        near = dict.fromkeys((table.host_id, *table.seat_ids(), *table.observers, *watching))
        deaf = [other for other in near if other and self._friends.blocks(other, player_id)]
        self._referee.publish(table, [Secret(said.json, deaf, except_=True) if deaf else said])
