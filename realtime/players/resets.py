"""Links that set a new password.

They live on disk only. So `tableside reset-password` can add one beside a running server, and
the journal's sweep removes those that expire.
"""

import msgspec

from realtime.players.digest import digest, token_digest
from realtime.players.passwords import Passwords, check_new_password
from realtime.players.player import Account, Player
from realtime.players.roster import Roster
from realtime.players.sessions import Sessions
from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

RESET_RECORDS = "password_reset"
RESET_SECONDS = HOUR


class Reset(msgspec.Struct):
    """Filed under its token's digest."""

    # Ties the link to one password, so that using any link ends all the others.
    password_digest: str
    expires: float
    player_id: str = ""
    # What format 1 has in place of the id.
    email: str = ""

    @classmethod
    def of(cls, player: Player, now: float) -> "Reset":
        assert player.account is not None
        return cls(digest(player.account.password_hash), now + RESET_SECONDS, player.id)


class Resets:
    def __init__(
        self, runtime: Runtime, roster: Roster, sessions: Sessions, passwords: Passwords
    ) -> None:
        self._runtime = runtime
        self._roster = roster
        self._sessions = sessions
        self._passwords = passwords
        self._records = Records(runtime.journal, RESET_RECORDS, Reset)

    def issue(self, player: Player) -> str:
        token = self._runtime.new_id()
        reset = Reset.of(player, self._runtime.clock.now())
        self._records.put(token_digest(token), reset, reset.expires)
        return token

    async def redeem(self, token: str, password: str, address: str) -> None:
        """Set the password, and end every session of that player."""
        check_new_password(password)
        self._holder(token)

        password_hash = await self._passwords.hash(password, address)

        player, account = self._holder(token)
        self._records.delete(token_digest(token))
        self._roster.set_account(player, Account(account.email, password_hash))
        self._sessions.end_all(player)

    def _holder(self, token: str) -> tuple[Player, Account]:
        reset = self._records.get(token_digest(token))
        if reset and self._runtime.clock.now() < reset.expires:
            player = self._roster.find(reset.player_id) or self._roster.with_email(reset.email)
            account = player.account if player else None
            if player and account and digest(account.password_hash) == reset.password_digest:
                return player, account
        raise Refusal(400, "INVALID_TOKEN", "This link is wrong, used or expired. Ask for another.")
