"""Sign-ins, and their end.

A session has three names, each the digest of the one before. Its *id* is the client's secret.
Its *handle* goes into the JWTs made from it. Its *credential* is stored. So a JWT does not give
away the id, and a copy of the database, signing key and all, is not enough to forge a JWT.
"""

from typing import NamedTuple

from realtime.players.digest import digest, token_digest
from realtime.players.notices import LastSessionEnded, Notices
from realtime.players.player import Player, Session
from realtime.players.roster import Roster
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import DAY, HOUR

SESSION_SECONDS = 7 * DAY
GUEST_SECONDS = 30 * DAY
# Use renews a guest's session at most this often, since each renewal is a write.
RENEWAL_SECONDS = HOUR
SOCKET_RENEWAL_SECONDS = DAY
MAX_SESSIONS = 32


class SignIn(NamedTuple):
    player: Player
    session: Session


class Sessions:
    def __init__(self, runtime: Runtime, roster: Roster, notices: Notices) -> None:
        self._runtime = runtime
        self._now = runtime.clock.now
        self._roster = roster
        self._owners: dict[str, Player] = {}
        self._reviews: Deadlines[str] = Deadlines(self._now, self._review)
        self._notices = notices
        for player in roster:
            for session in player.sessions:
                self._track(player, session)

    def __len__(self) -> int:
        return len(self._owners)

    async def run(self) -> None:
        await self._reviews.run()

    def open(self, player: Player) -> str:
        """Sign a player in, and return the session's id. Past the limit, the oldest one ends."""
        if len(player.sessions) >= MAX_SESSIONS:
            self.end(player.sessions[0].credential)
        session_id = self._runtime.new_id()
        lifetime = GUEST_SECONDS if player.is_guest else SESSION_SECONDS
        session = Session(digest(token_digest(session_id)), self._now() + lifetime)
        player.sessions += (session,)
        self._track(player, session)
        self._roster.save(player)
        return session_id

    def use(self, handle: str) -> SignIn | None:
        """Find a live session, and renew it if it is a guest's."""
        found = self._find(digest(handle))
        if found is None or not (self._now() < found.session.expires or self._is_held(*found)):
            return None
        if found.player.is_guest:
            self._renew(*found)
        return found

    def hold(self, player: Player, session: Session) -> None:
        """Note that a socket is opening: it keeps a guest's session in use until it closes."""
        if player.is_guest:
            self._reviews.set(session.credential, self._now() + SOCKET_RENEWAL_SECONDS)

    def carry_over(self, player: Player) -> None:
        """Let a guest who has registered play on in its session, until the account signs out."""
        for session in player.sessions:
            session.from_guest = True
            session.expires = min(session.expires, self._now() + SESSION_SECONDS)
            self._reviews.set(session.credential, session.expires)
        self._roster.save(player)

    def sign_out(self, player: Player, credential: str) -> None:
        """End one session, and with it any that the player had as a guest."""
        for session in player.sessions:
            if session.credential == credential or session.from_guest:
                self.end(session.credential)

    def end_all(self, player: Player, *, but: str | None = None) -> None:
        """`but` is the credential of a session to keep."""
        for session in player.sessions:
            if session.credential != but:
                self.end(session.credential)

    def end(self, credential: str) -> None:
        player = self._owners.pop(credential, None)
        if player is None:
            return
        player.sessions = tuple(s for s in player.sessions if s.credential != credential)
        self._reviews.cancel(credential)
        self._roster.save(player)
        self._runtime.hub.revoke(player.id, credential)
        if not player.sessions:
            self._notices.tell(LastSessionEnded(player.id))

    def _track(self, player: Player, session: Session) -> None:
        self._owners[session.credential] = player
        self._reviews.set(session.credential, session.expires)

    def _find(self, credential: str) -> SignIn | None:
        player = self._owners.get(credential)
        if player is None:
            return None
        return SignIn(player, next(s for s in player.sessions if s.credential == credential))

    def _is_held(self, player: Player, session: Session) -> bool:
        clients = self._runtime.hub.clients_of(player.id)
        return player.is_guest and any(c.credential == session.credential for c in clients)

    def _renew(self, guest: Player, session: Session) -> None:
        expires = self._now() + GUEST_SECONDS
        if expires - session.expires >= RENEWAL_SECONDS:
            session.expires = expires
            self._roster.save(guest)

    def _review(self, credential: str) -> None:
        found = self._find(credential)
        assert found is not None
        if self._is_held(*found):
            self._renew(*found)
            self.hold(*found)
        elif self._now() < found.session.expires:
            self._reviews.set(credential, found.session.expires)
        else:
            self.end(credential)
