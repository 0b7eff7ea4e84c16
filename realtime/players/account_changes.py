"""Changing a password or an email address, and making sure of who asks for a deletion."""

import hmac
from typing import Literal

import msgspec

from realtime.players.claims import unauthorized
from realtime.players.digest import digest, token_digest
from realtime.players.emails import clean_email
from realtime.players.logins import Logins
from realtime.players.mail import Mailer
from realtime.players.passwords import Passwords, check_new_password
from realtime.players.player import Account, Player, Session
from realtime.players.registration import Registration
from realtime.players.roster import Roster
from realtime.players.sessions import SESSION_SECONDS, Sessions
from realtime.players.signups import LINK_SECONDS
from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR, MINUTE
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

CHANGES_PER_PLAYER = (20, HOUR)
JUST_SIGNED_IN_SECONDS = 5 * MINUTE


class _NewAddress(msgspec.Struct):
    """Filed under its player's id, so a newer one replaces it."""

    account: Account
    secret_digest: str
    # Ties the link to one password, so that changing the password calls it off.
    password_digest: str
    expires: float


class AccountChanges:
    """`credential` names the caller's session, which is the one that a change leaves signed in."""

    def __init__(
        self,
        runtime: Runtime,
        roster: Roster,
        sessions: Sessions,
        logins: Logins,
        passwords: Passwords,
        registration: Registration,
        mailer: Mailer,
    ) -> None:
        self._runtime = runtime
        self._now = runtime.clock.now
        self._roster = roster
        self._sessions = sessions
        self._logins = logins
        self._passwords = passwords
        self._registration = registration
        self._mailer = mailer
        self._rate = runtime.rate_limit(*CHANGES_PER_PLAYER, "changes to an account")
        self._new_addresses = Records(runtime.journal, "new_address", _NewAddress)

    async def change_password(
        self, player: Player, credential: str, password: str, new_password: str, address: str
    ) -> None:
        account = _account_of(player)
        check_new_password(new_password)
        await self._logins.confirm(account, password, address)
        self._rate.spend(player.id)
        password_hash = await self._passwords.hash(new_password, address)

        self._check_unchanged(player, account, credential)
        self._roster.set_account(player, Account(account.email, password_hash))
        self._sessions.end_all(player, but=credential)

    async def change_email(
        self, player: Player, credential: str, password: str, typed_email: str, address: str
    ) -> None:
        """At once or, where there is a mail server, when the link that it mails is opened."""
        account, email = _account_of(player), clean_email(typed_email)
        if email == account.email:
            raise Refusal(409, "SAME_EMAIL", "That is your email address already.")
        await self._logins.confirm(account, password, address)
        self._rate.spend(player.id)
        # A new hash, though of the same password, ends the reset links at the old address.
        changed = Account(email, await self._passwords.hash(password, address))

        self._check_unchanged(player, account, credential)
        self._registration.check_email(player.id, email)
        if self._mailer.enabled:
            await self._mail_link(player, account, changed, address)
            self._check_unchanged(player, account, credential)
        else:
            self._roster.set_account(player, changed)
        self._sessions.end_all(player, but=credential)

    def confirm_email(self, token: str, *, look_only: bool) -> Literal["success", "error"]:
        """A used link still says "success": a mail scanner may have opened it before its owner."""
        player_id, _, secret = token.partition(".")
        player = self._roster.find(player_id)
        new = self._new_address(player) if player else None
        if not (player and new and hmac.compare_digest(new.secret_digest, token_digest(secret))):
            return "error"
        if player.account == new.account:
            return "success"
        try:
            self._registration.check_email(player.id, new.account.email)
        except Refusal:
            return "error"
        if not look_only:
            self._roster.set_account(player, new.account)
        return "success"

    def unconfirmed_email(self, player: Player) -> str | None:
        """The address at which a link waits, for a change or for a guest's sign-up."""
        if signup := self._registration.signups.of(player.id):
            return signup.account.email
        new = self._new_address(player)
        return new.account.email if new and new.account != player.account else None

    async def check_may_delete(
        self, player: Player, credential: str, password: str | None, address: str
    ) -> None:
        """An account takes its password, unless this session has only just been opened with it."""
        account, session = player.account, _session_of(player, credential)
        if account and (password is not None or not (session and self._is_fresh(session))):
            await self._logins.confirm(account, password or "", address)
            self._check_unchanged(player, account, credential)

    def forget(self, player_id: str) -> None:
        self._new_addresses.delete(player_id)

    async def _mail_link(self, player: Player, old: Account, new: Account, address: str) -> None:
        self._mailer.allow(new.email, address)
        secret, expires = self._runtime.new_id(), self._now() + LINK_SECONDS
        waiting = _NewAddress(new, token_digest(secret), digest(old.password_hash), expires)
        self._new_addresses.put(player.id, waiting, expires)
        try:
            await self._mailer.send(self._mailer.new_address(new.email, f"{player.id}.{secret}"))
        except Refusal:
            if self._new_addresses.get(player.id) == waiting:
                self.forget(player.id)
            raise

    def _new_address(self, player: Player) -> _NewAddress | None:
        """The latest change, unless it has expired or been called off."""
        new, account = self._new_addresses.get(player.id), player.account
        if new is None or account is None or self._now() >= new.expires:
            return None
        is_live = account == new.account or digest(account.password_hash) == new.password_digest
        return new if is_live else None

    def _is_fresh(self, session: Session) -> bool:
        age = self._now() - (session.expires - SESSION_SECONDS)
        return age < JUST_SIGNED_IN_SECONDS and not session.from_guest

    def _check_unchanged(self, player: Player, account: Account, credential: str) -> None:
        if _session_of(player, credential) is None:
            raise unauthorized("That session has ended. Sign in again.")
        if player.account is not account:
            raise Refusal(409, "ACCOUNT_CHANGED", "Your account has just been changed. Try again.")


def _account_of(player: Player) -> Account:
    if player.account is None:
        raise Refusal(409, "NO_ACCOUNT", "You have no password or email address on this server.")
    return player.account


def _session_of(player: Player, credential: str) -> Session | None:
    return next((each for each in player.sessions if each.credential == credential), None)
