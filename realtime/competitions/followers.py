"""The sockets that follow competitions. However busy one is, they hear about once a second."""

import contextlib

import trio

from realtime.competitions.director import Director
from realtime.competitions.view import CompetitionViews, SharedCompetition
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.hub import Client
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import ServerMessage, encode_message

FOLLOWED_PER_SOCKET = 10
FOLLOWERS_PER_COMPETITION = 5000
STANDINGS_SENT, TABLES_SENT = 100, 50
# A larger crowd is told less often.
SOCKETS_TOLD_PER_SECOND = 200
_SOCKETS_PER_SEND = 32


class CompetitionNews(ServerMessage):
    """A competition as it is now, with its first 100 standings and 50 tables."""

    type = "COMPETITION"
    competition: SharedCompetition


class Followers:
    def __init__(self, runtime: Runtime, director: Director, views: CompetitionViews) -> None:
        self._runtime = runtime
        self._director = director
        self._views = views
        self._sockets: dict[str, dict[Client, None]] = {}
        self._followed: dict[Client, list[str]] = {}
        self.timers: Deadlines[str] = Deadlines(trio.current_time, self._tell)
        director.on_change = self._note_change

    def __len__(self) -> int:
        return len(self._followed)

    def follow(self, client: Client, typed_id: str) -> None:
        competition = self._director.get(typed_id)
        others = [id for id in self._followed.get(client, ()) if id != competition.id]
        if len(others) >= FOLLOWED_PER_SOCKET:
            message = f"A socket may follow {FOLLOWED_PER_SOCKET} competitions."
            raise Refusal(429, "LIMIT_REACHED", message)
        is_crowded = len(self._sockets.get(competition.id, ())) >= FOLLOWERS_PER_COMPETITION
        if is_crowded and client.player_id not in competition.entrants:
            raise Refusal(429, "LIMIT_REACHED", "Too many sockets follow this competition.")
        self._followed[client] = [*others, competition.id]
        self._sockets.setdefault(competition.id, {})[client] = None
        self._runtime.hub.reply(client, self._news(competition.id))

    def unfollow(self, client: Client, typed_id: str | None = None) -> None:
        """With no id, everything."""
        for competition_id in self._followed.pop(client, ()):
            if typed_id is not None and typed_id.strip().lower() != competition_id:
                self._followed.setdefault(client, []).append(competition_id)
                continue
            del self._sockets[competition_id][client]
            if not self._sockets[competition_id]:
                del self._sockets[competition_id]

    def _note_change(self, competition_id: str) -> None:
        if competition_id in self._sockets and competition_id not in self.timers:
            wait = max(len(self._sockets[competition_id]) / SOCKETS_TOLD_PER_SECOND, 1)
            self.timers.set(competition_id, trio.current_time() + wait)

    def _tell(self, competition_id: str) -> None:
        listening = [c.connection for c in self._sockets.get(competition_id, ()) if not c.revoked]
        with contextlib.suppress(Refusal):
            text = encode_message(self._news(competition_id))
            # The journal lets other tasks run between sends, but not within one.
            for first in range(0, len(listening), _SOCKETS_PER_SEND):
                self._runtime.journal.send(listening[first : first + _SOCKETS_PER_SEND], text)

    def _news(self, competition_id: str) -> CompetitionNews:
        competition = self._director.get(competition_id)
        return CompetitionNews(self._views.shared(competition, STANDINGS_SENT, TABLES_SENT))
