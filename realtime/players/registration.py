"""Making an account: at once, or after a mailed link where there is a mail server."""

from typing import Literal

from realtime.players.admission import Admission
from realtime.players.emails import clean_email
from realtime.players.mail import Mailer
from realtime.players.names import clean_name, fold, invalid_name
from realtime.players.passwords import Passwords, check_new_password
from realtime.players.player import GUEST_MARK, Account, Player
from realtime.players.roster import Roster
from realtime.players.sanctions import identity
from realtime.players.sessions import Sessions
from realtime.players.signups import Signup, Signups
from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request

ATTEMPTS_PER_ADDRESS = (300, 4 * HOUR)


class Registration:
    def __init__(
        self,
        runtime: Runtime,
        roster: Roster,
        sessions: Sessions,
        passwords: Passwords,
        mailer: Mailer,
        admission: Admission,
    ) -> None:
        self._admission = admission
        self._runtime = runtime
        self._roster = roster
        self._sessions = sessions
        self._passwords = passwords
        self._mailer = mailer
        self._rate = runtime.rate_limit(*ATTEMPTS_PER_ADDRESS, "sign-ups from this address")
        self.signups = Signups(runtime)

    async def register(
        self,
        typed_email: str,
        typed_name: str,
        password: str,
        guest: Player | None,
        request: Request,
    ) -> str:
        """Return the player's id, which is the guest's if there is one."""
        email, name = clean_email(typed_email), clean_name(typed_name)
        if fold(name).endswith(GUEST_MARK.strip()):
            raise invalid_name(f"A registered username cannot end in {GUEST_MARK.strip()}.")
        check_new_password(password)
        address, admission = request.address, self._admission
        self._rate.spend(address)
        admission.check_sign_up(request, identity(email=email), guest)
        if guest and name != guest.name:
            admission.sanctions.check_may_rename(guest)
        player_id = guest.id if guest else self._runtime.new_id()
        self._check_free(player_id, email, name)

        account = Account(email, await self._passwords.hash(password, address))

        if guest and not (guest.is_guest and guest.sessions):
            raise Refusal(409, "NO_LONGER_A_GUEST", "This guest has just registered or signed out.")
        self._check_free(player_id, email, name)
        admission.check_sign_up(request, identity(email=email), guest)
        if self._mailer.enabled:
            self._mailer.allow(email, address)
        admission.take_invitation(request, player_id)
        try:
            if self._mailer.enabled:
                await self._mail_first_link(player_id, name, account)
            else:
                self._complete(player_id, name, account)
        except BaseException:
            if guest is None:
                admission.invitations.give_back(player_id)
            raise
        return player_id

    def resend(self, email: str) -> None:
        """Mail a new link, if a sign-up waits at this address. The last link stops working."""
        if signup := self.signups.with_email(email):
            token = self.signups.put(signup.player_id, signup.name, signup.account)
            self._mailer.post(self._mailer.verification(email, token))

    def verify(self, token: str, *, look_only: bool) -> Literal["success", "expired", "error"]:
        """A used link still says "success": a mail scanner may have opened it before its owner."""
        signup = self.signups.with_token(token)
        if signup is None:
            return "success" if self.signups.link_was_used(token) else "error"
        if self.signups.link_has_expired(signup):
            return "expired"
        if not look_only:
            self._complete(signup.player_id, signup.name, signup.account)
            self.signups.note_link_used(signup)
        return "success"

    def waive(self, signup: Signup) -> Player:
        """Let in a sign-up from before the operator turned mail off, or refuse with 403."""
        if self._mailer.enabled:
            raise Refusal(403, "UNVERIFIED", "Open the link that we mailed you, then sign in.")
        return self._complete(signup.player_id, signup.name, signup.account)

    def check_email(self, player_id: str, email: str) -> None:
        """Refuse unless this player may take the address."""
        if self._admission.sanctions.is_identity_banned(identity(email=email)):
            raise Refusal(409, "EMAIL_BANNED", "That email address cannot be used on this server.")
        if self._roster.with_email(email) or _is_rival(self.signups.with_email(email), player_id):
            raise Refusal(409, "EMAIL_TAKEN", "That email address has an account already.")

    def check_name(self, player_id: str, name: str) -> None:
        """Refuse unless this player's account may take the name."""
        is_taken = self._roster.is_name_taken(name, but_for=player_id)
        if is_taken or _is_rival(self.signups.with_name(name), player_id):
            raise Refusal(409, "USERNAME_TAKEN", "That username is taken.")

    async def _mail_first_link(self, player_id: str, name: str, account: Account) -> None:
        token = self.signups.put(player_id, name, account)
        try:
            await self._mailer.send(self._mailer.verification(account.email, token))
        except BaseException:
            # Otherwise a second try would find its own name and address taken.
            if self.signups.with_token(token):
                self.signups.discard(player_id)
            raise

    def _check_free(self, player_id: str, email: str, name: str) -> None:
        self.check_email(player_id, email)
        self.check_name(player_id, name)

    def _complete(self, player_id: str, name: str, account: Account) -> Player:
        player = self._roster.register(player_id, name, account)
        self._admission.sanctions.pass_on(identity(email=account.email), player_id)
        self.signups.discard(player_id)
        self._sessions.carry_over(player)
        return player


def _is_rival(signup: Signup | None, player_id: str) -> bool:
    return signup is not None and signup.player_id != player_id
