"""The parts that concern players, wired together."""

from collections.abc import Callable

import trio

from realtime.players.friends import Friends
from realtime.players.guests import Guests
from realtime.players.player import Player
from realtime.players.results import Results
from realtime.players.roster import Roster
from realtime.players.sessions import Sessions, SignIn
from realtime.players.wallets import Wallets
from realtime.runtime.context import Runtime


class Players:
    """The hooks take a player's id, and run inside the command that calls them."""

    def __init__(self, runtime: Runtime) -> None:
        self.roster = Roster(runtime)
        self.sessions = Sessions(runtime, self.roster)
        self.guests = Guests(runtime, self.roster, self.sessions, self._remove_guest)
        self.friends = Friends(runtime)
        self.wallets = Wallets(runtime.journal, self.roster)
        self.results = Results(runtime, self.roster)
        self.on_logout: list[Callable[[str], None]] = []
        # A guest stays for as long as any of these is true.
        self.keep_if: list[Callable[[str], bool]] = []

    def find(self, player_id: str) -> Player | None:
        return self.roster.find(player_id)

    def log_out(self, sign_in: SignIn) -> None:
        self.sessions.end(*sign_in)
        for hook in self.on_logout:
            hook(sign_in.player.id)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for part in (self.sessions, self.guests):
                nursery.start_soon(part.run)

    def statistics(self) -> dict[str, int]:
        return {
            "players": len(self.roster),
            "sessions": len(self.sessions),
            "wallets": len(self.wallets),
            **self.friends.statistics(),
        }

    def _remove_guest(self, guest: Player) -> bool:
        if any(needed(guest.id) for needed in self.keep_if):
            return False
        self.friends.forget(guest.id)
        self.results.forget(guest.id)
        self.wallets.close(guest.id)
        self.roster.remove_guest(guest)
        return True
