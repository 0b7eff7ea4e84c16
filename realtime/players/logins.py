"""Checking a password, and limiting wrong guesses."""

from realtime.players.digest import digest
from realtime.players.emails import normal_email
from realtime.players.passwords import Passwords
from realtime.players.player import Account, Player
from realtime.players.registration import Registration
from realtime.players.roster import Roster
from realtime.runtime.context import Runtime
from realtime.runtime.instants import MINUTE
from realtime.runtime.refusal import Refusal

ATTEMPTS_PER_ADDRESS = (300, 15 * MINUTE)
# The tightest limit is on the pair, so that one stranger cannot lock a player out.
FAILURES_PER_ACCOUNT_AND_ADDRESS = (10, 15 * MINUTE)
FAILURES_PER_ACCOUNT = (30, 15 * MINUTE)
FAILURES_PER_ADDRESS = (100, 15 * MINUTE)


class Logins:
    def __init__(
        self, runtime: Runtime, roster: Roster, registration: Registration, passwords: Passwords
    ) -> None:
        self._roster = roster
        self._registration = registration
        self._passwords = passwords
        self._attempts = runtime.rate_limit(*ATTEMPTS_PER_ADDRESS, "sign-ins from this address")
        self._failures = [
            runtime.rate_limit(*limit, "failed sign-ins")
            for limit in (
                FAILURES_PER_ACCOUNT_AND_ADDRESS,
                FAILURES_PER_ACCOUNT,
                FAILURES_PER_ADDRESS,
            )
        ]

    async def check(self, typed_email: str, password: str, address: str) -> Player:
        email = normal_email(typed_email)
        if not (email and password):
            raise Refusal(400, "INVALID_BODY", "Give an email address and a password.")
        password_hash = self._password_hash(email)
        # With the hash in the key, a new password starts with a clean record.
        account = digest(f"{password_hash} {email}")
        limits = list(zip(self._failures, (f"{account} {address}", account, address), strict=True))
        for limit, key in limits:
            limit.check(key)
        self._attempts.spend(address)

        matches = await self._passwords.matches(password_hash, password, address)

        # Again, right or wrong, so that guesses sent all at once learn no more than in turn.
        for limit, key in limits:
            limit.check(key)
        if not matches or self._password_hash(email) != password_hash:
            for limit, key in limits:
                limit.spend(key)
            raise Refusal(401, "WRONG_PASSWORD", "The email address or the password is wrong.")
        if player := self._roster.with_email(email):
            return player
        signup = self._registration.signups.with_email(email)
        assert signup is not None
        return self._registration.waive(signup)

    async def confirm(self, account: Account, password: str, address: str) -> None:
        """Have a signed-in player give their password again. Guesses count as at a sign-in."""
        if not password:
            raise Refusal(403, "PASSWORD_NEEDED", "Give your present password.")
        try:
            await self.check(account.email, password, address)
        except Refusal as refusal:
            if refusal.status != 401:
                raise
            # A 401 would tell the client that its session is over.
            raise Refusal(403, "WRONG_PASSWORD", "That is not your present password.") from None

    def _password_hash(self, email: str) -> str | None:
        holder = self._roster.with_email(email) or self._registration.signups.with_email(email)
        return holder.account.password_hash if holder and holder.account else None
