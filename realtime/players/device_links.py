"""Moving a guest, who has no password to sign in with, to another device."""

import hmac

import msgspec

from realtime.players.digest import token_digest
from realtime.players.player import Player
from realtime.players.roster import Roster
from realtime.players.sessions import Sessions, SignIn
from realtime.runtime.context import Runtime
from realtime.runtime.instants import MINUTE
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

LINK_SECONDS = 5 * MINUTE


class _DeviceLink(msgspec.Struct):
    secret_digest: str
    # The session that it replaces. Once that has ended, the link is dead.
    credential: str
    expires_at: float


class DeviceLinks:
    """A guest has one link at a time: a new one replaces the last."""

    def __init__(self, runtime: Runtime, roster: Roster, sessions: Sessions) -> None:
        self._runtime = runtime
        self._roster = roster
        self._sessions = sessions
        self._links = Records(runtime.journal, "device_link", _DeviceLink)

    def issue(self, sign_in: SignIn) -> tuple[str, float]:
        """A token, and when it expires."""
        if not sign_in.player.is_guest:
            raise Refusal(409, "NOT_A_GUEST", "You have an account. Sign in on the other device.")
        secret, expires_at = self._runtime.new_id(), self._runtime.clock.now() + LINK_SECONDS
        link = _DeviceLink(token_digest(secret), sign_in.session.credential, expires_at)
        self._links.put(sign_in.player.id, link, expires_at)
        return f"{sign_in.player.id}.{secret}", expires_at

    def redeem(self, token: str) -> tuple[Player, str]:
        """The guest, and the id of a session that replaces their old one."""
        player_id, _, secret = token.partition(".")
        guest = self._roster.find(player_id)
        link = self._links.get(guest.id) if guest and guest.is_guest else None
        if not (
            guest
            and link
            and hmac.compare_digest(link.secret_digest, token_digest(secret))
            and self._runtime.clock.now() < link.expires_at
            and any(session.credential == link.credential for session in guest.sessions)
        ):
            message = "This link has been used or has expired. Make another on the first device."
            raise Refusal(410, "DEVICE_LINK_GONE", message)
        self._links.delete(guest.id)
        session_id = self._sessions.open(guest)
        self._sessions.end(link.credential)
        return guest, session_id

    def forget(self, player_id: str) -> None:
        self._links.delete(player_id)
