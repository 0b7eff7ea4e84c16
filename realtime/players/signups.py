"""Registrations that wait for their email address to be confirmed."""

import msgspec

from realtime.players.digest import token_digest
from realtime.players.names import fold
from realtime.players.player import Account
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import DAY
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

LINK_SECONDS = DAY
SIGNUP_SECONDS = 7 * DAY
MAX_SIGNUPS = 100_000


class Signup(msgspec.Struct, frozen=True):
    player_id: str
    name: str
    account: Account
    token_digest: str
    mailed_at: float


class Signups:
    """A sign-up reserves its name and address until a week after its last mail."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._now = runtime.clock.now
        self._records = Records(runtime.journal, "signup", Signup)
        self._used_links = Records(runtime.journal, "used_signup_link", float)
        self._by_player: dict[str, Signup] = {}
        self._by_email: dict[str, Signup] = {}
        self._by_name: dict[str, Signup] = {}
        self._by_token: dict[str, Signup] = {}
        self._deadlines: Deadlines[str] = Deadlines(self._now, self.discard)
        for _, signup in self._records.items():
            self._index(signup)

    def __len__(self) -> int:
        return len(self._by_player)

    async def run(self) -> None:
        await self._deadlines.run()

    def of(self, player_id: str) -> Signup | None:
        return self._live(self._by_player.get(player_id))

    def waits_for(self, player_id: str) -> bool:
        return self.of(player_id) is not None

    def with_email(self, email: str) -> Signup | None:
        return self._live(self._by_email.get(email))

    def with_name(self, name: str) -> Signup | None:
        return self._live(self._by_name.get(fold(name)))

    def with_token(self, token: str) -> Signup | None:
        """The sign-up whose latest link this is, even if `link_has_expired`."""
        return self._live(self._by_token.get(token_digest(token)))

    def link_has_expired(self, signup: Signup) -> bool:
        return self._now() >= signup.mailed_at + LINK_SECONDS

    def note_link_used(self, signup: Signup) -> None:
        expires = signup.mailed_at + SIGNUP_SECONDS
        self._used_links.put(signup.token_digest, expires, expires)

    def link_was_used(self, token: str) -> bool:
        return self._now() < (self._used_links.get(token_digest(token)) or 0)

    def put(self, player_id: str, name: str, account: Account) -> str:
        """Start or replace a player's sign-up, and return the token to mail."""
        if len(self) >= MAX_SIGNUPS and player_id not in self._by_player:
            raise Refusal(503, "SERVER_FULL", f"The limit is {MAX_SIGNUPS:,} waiting sign-ups.")
        self.discard(player_id)
        token = self._runtime.new_id()
        signup = Signup(player_id, name, account, token_digest(token), self._now())
        self._index(signup)
        self._records.put(player_id, signup)
        return token

    def discard(self, player_id: str) -> None:
        if signup := self._by_player.get(player_id):
            for index, key in self._places(signup):
                # Two sign-ups of format 1 may have names that fold to the same.
                if index.get(key) is signup:
                    del index[key]
            self._deadlines.cancel(player_id)
            self._records.delete(player_id)

    def _live(self, signup: Signup | None) -> Signup | None:
        if signup and self._now() >= signup.mailed_at + SIGNUP_SECONDS:
            # Its name and address may be taken next, so it cannot wait for the reaper.
            self.discard(signup.player_id)
            return None
        return signup

    def _index(self, signup: Signup) -> None:
        for index, key in self._places(signup):
            index[key] = signup
        self._deadlines.set(signup.player_id, signup.mailed_at + SIGNUP_SECONDS)

    def _places(self, signup: Signup) -> list[tuple[dict[str, Signup], str]]:
        return [
            (self._by_player, signup.player_id),
            (self._by_email, signup.account.email),
            (self._by_name, fold(signup.name)),
            (self._by_token, signup.token_digest),
        ]
