"""Players with no account. A guest has one session, and is removed once that has ended."""

from collections.abc import Callable

from realtime.players.names import clean_name
from realtime.players.notices import LastSessionEnded, Notice, Removed
from realtime.players.player import Player
from realtime.players.roster import Roster
from realtime.players.sessions import Sessions
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import HOUR
from realtime.runtime.refusal import Refusal

GUESTS_PER_ADDRESS = (300, 4 * HOUR)
RENAMES_PER_GUEST = (30, HOUR)
RETRY_SECONDS = HOUR


class Guests:
    """`remove(guest)` returns False for a guest who is still needed; it is then called again."""

    def __init__(
        self,
        runtime: Runtime,
        roster: Roster,
        sessions: Sessions,
        remove: Callable[[Player], bool],
    ) -> None:
        self._runtime = runtime
        self._roster = roster
        self._sessions = sessions
        self._remove = remove
        self._rate = runtime.rate_limit(*GUESTS_PER_ADDRESS, "new guests from this address")
        self._renames = runtime.rate_limit(*RENAMES_PER_GUEST, "changes of name")
        self._leaving: Deadlines[str] = Deadlines(runtime.clock.now, self._reap)
        for player in roster:
            self._check(player)

    async def run(self) -> None:
        await self._leaving.run()

    def admit(self, typed_name: str | None, address: str) -> tuple[Player, str]:
        """A new guest, and its session's id."""
        if typed_name and typed_name.strip():
            name = clean_name(typed_name)
        else:
            name = f"Guest {self._runtime.rng.randrange(1000, 10_000)}"
        self._rate.spend(address)
        guest = self._roster.add(self._runtime.new_id(), name)
        return guest, self._sessions.open(guest)

    def rename(self, guest: Player, typed_name: str) -> None:
        if not guest.is_guest:
            raise Refusal(409, "NOT_A_GUEST", "Only a guest can change their name.")
        name = clean_name(typed_name)
        self._renames.spend(guest.id)
        self._roster.rename(guest, name)

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, LastSessionEnded):
            self._check(self._roster[notice.player_id])
        elif isinstance(notice, Removed):
            self._leaving.cancel(notice.player_id)

    def _check(self, player: Player) -> None:
        if not player.sessions and player.is_guest:
            self._leaving.set(player.id, self._runtime.clock.now())

    def _reap(self, player_id: str) -> None:
        player = self._roster[player_id]
        if player.is_guest and not self._remove(player):
            self._leaving.set(player_id, self._runtime.clock.now() + RETRY_SECONDS)
