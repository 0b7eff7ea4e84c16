"""Who is in which competition, and what that counts towards: limits, and chips at stake."""

from realtime.competitions.rules.competition import Competition
from realtime.directory.index import TableIndex
from realtime.runtime.context import Runtime
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal
from realtime.table.state import BOT_PREFIX

MAX_ENTRIES, ENTRIES_PER_ADDRESS = 200_000, 2000
COMPETITIONS_PER_PLAYER = 50
REMEMBERED_PER_PLAYER = 20


class Entries:
    def __init__(self, runtime: Runtime, index: TableIndex, kept_seconds: float) -> None:
        self._clock = runtime.clock
        self._buy_ins = index.buy_ins
        self._kept_seconds = kept_seconds
        self._latest = Records(runtime.journal, "competitions_of", list[str])
        # Of competitions that are not over: each entrant's address, and each person's competitions.
        self._addresses: dict[str, dict[str, str]] = {}
        self._by_player: dict[str, dict[str, None]] = {}
        self.room = runtime.pool("entrants", share=ENTRIES_PER_ADDRESS, total=MAX_ENTRIES)

    def has_player(self, player_id: str) -> bool:
        return player_id in self._by_player

    def players(self) -> list[str]:
        return list(self._by_player)

    def forget(self, player_id: str) -> None:
        self._latest.delete(player_id)

    def competitions_of(self, player_id: str) -> list[str]:
        """Latest first."""
        ids = [*self._by_player.get(player_id, ()), *(self._latest.get(player_id) or ())]
        return list(dict.fromkeys(reversed(ids)))

    def check_room_for(self, player_id: str) -> None:
        if len(self._by_player.get(player_id, ())) >= COMPETITIONS_PER_PLAYER:
            message = f"You are at the limit of {COMPETITIONS_PER_PLAYER} competitions."
            raise Refusal(429, "LIMIT_REACHED", message)

    def remember(self, player_id: str, competition_id: str) -> None:
        """So that the player can find it once it is over."""
        others = [id for id in self._latest.get(player_id) or () if id != competition_id]
        latest = [*others, competition_id][-REMEMBERED_PER_PLAYER:]
        self._latest.put(player_id, latest, self._clock.now() + self._kept_seconds)

    def update(self, competition: Competition) -> None:
        counted = self._addresses.setdefault(competition.id, {})
        entrants = {} if competition.is_over else competition.entrants
        if counted.keys() != entrants.keys():
            for entrant_id in counted.keys() - entrants.keys():
                self.room.remove(counted.pop(entrant_id))
                self._note(competition, entrant_id, is_in=False)
            for entrant_id in entrants.keys() - counted.keys():
                counted[entrant_id] = entrants[entrant_id].address
                self.room.add(counted[entrant_id])
                self._note(competition, entrant_id, is_in=True)
        self._file(competition.organiser_id, competition.id, is_in=not competition.is_over)
        if competition.is_over:
            del self._addresses[competition.id]

    def _note(self, competition: Competition, entrant_id: str, *, is_in: bool) -> None:
        if entrant_id.startswith(BOT_PREFIX):
            return
        self._file(entrant_id, competition.id, is_in=is_in)
        self._buy_ins[entrant_id] += competition.buy_in if is_in else -competition.buy_in
        if not self._buy_ins[entrant_id]:
            del self._buy_ins[entrant_id]

    def _file(self, player_id: str, competition_id: str, *, is_in: bool) -> None:
        theirs = self._by_player.setdefault(player_id, {})
        if is_in:
            theirs[competition_id] = None
        else:
            theirs.pop(competition_id, None)
        if not theirs:
            del self._by_player[player_id]
