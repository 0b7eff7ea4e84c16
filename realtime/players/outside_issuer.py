"""Players whom another service vouches for. Imported only by a server that trusts one."""

import re
import uuid
from contextlib import suppress

import msgspec
import trio

from realtime.players.admission import Admission
from realtime.players.claims import Claims, bad_token
from realtime.players.digest import digest
from realtime.players.jose import verify
from realtime.players.names import clean_name
from realtime.players.notices import Notice, Removed
from realtime.players.outside_keys import OutsideKeys
from realtime.players.player import Player
from realtime.players.roster import Roster
from realtime.players.sanctions import identity
from realtime.players.sessions import SESSION_SECONDS
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.records import Records
from realtime.runtime.refusal import OperatorError, Refusal
from realtime.runtime.wire import Request

# Microsoft Entra and Auth0 put an email address or a phone number where a name belongs.
_CONTACT_DETAIL = re.compile(r"\S@\S|^\+?(\d[ ().-]*){7,}$")


class _FreshStart(msgspec.Struct):
    """Who a deleted user is if they come back. Their old id would name them in old hands again."""

    player_id: str
    deleted_at: float


class OutsideIssuer:
    def __init__(self, runtime: Runtime, roster: Roster, admission: Admission) -> None:
        config = runtime.config
        if not (config.jwks_url and config.jwt_issuer and config.jwt_audience):
            raise OperatorError("Give all of --jwks-url, --jwt-issuer and --jwt-audience, or none.")
        self.name = config.jwt_issuer.strip()
        self._audience = config.jwt_audience.strip()
        self._now = runtime.clock.now
        self._new_id = runtime.new_id
        self._roster = roster
        self._admission = admission
        self._stored_starts = Records(runtime.journal, "fresh_start", _FreshStart)
        # By the user's first id.
        self._fresh_starts = dict(self._stored_starts.items())
        self._keys = OutsideKeys(config.jwks_url, runtime.workers)
        self._namespace = uuid.uuid5(uuid.NAMESPACE_URL, self.name)
        self._sockets: Deadlines[tuple[str, str]] = Deadlines(
            self._now, lambda sign_in: runtime.hub.revoke(*sign_in)
        )
        # Format 1 kept such names.
        for player in roster:
            if player.subject and _CONTACT_DETAIL.search(player.name):
                roster.rename(player, _stand_in_name(player.id))

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keys.run)
            nursery.start_soon(self._sockets.run)

    async def check(
        self, token: str, key_id: str | None, request: Request, *, socket: bool
    ) -> tuple[Player, str]:
        """The token's player, made if new, and a credential that ends when the token does."""
        key = await self._keys.find(key_id)
        claims = verify(token, key, self.name, self._audience, self._now())
        player_id = self._first_id(claims.sub)
        if fresh := self._fresh_starts.get(player_id):
            # Or a tab that is still open would bring the name back at once.
            if 0 < claims.iat <= fresh.deleted_at:
                raise bad_token("its player has been deleted since it was issued")
            player_id = fresh.player_id
        player = self._roster.find(player_id)
        admission = self._admission
        if player is None:
            admission.check_sign_up(request, identity(subject=claims.sub))
            name = _claimed_name(claims) or _stand_in_name(player_id)
            player = self._roster.add(player_id, name, claims.sub)
            admission.take_invitation(request, player_id)
            admission.sanctions.pass_on(identity(subject=claims.sub), player_id)
        elif player.name == _stand_in_name(player_id) and (claimed := _claimed_name(claims)):
            with suppress(Refusal):
                admission.sanctions.check_may_rename(player)
                self._roster.rename(player, claimed)
        credential = digest(token)
        if socket:
            closes = min(claims.exp, self._now() + SESSION_SECONDS)
            self._sockets.set((player_id, credential), closes)
        return player, credential

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, Removed) and notice.player.subject:
            first_id = self._first_id(notice.player.subject)
            fresh = self._fresh_starts[first_id] = _FreshStart(self._new_id(), self._now())
            self._stored_starts.put(first_id, fresh)

    def _first_id(self, subject: str) -> str:
        # Local ids are version 4, so no subject can name a local player.
        return str(uuid.uuid5(self._namespace, subject))


def _stand_in_name(player_id: str) -> str:
    return f"Player {player_id[:4]}"


def _claimed_name(claims: Claims) -> str | None:
    for claimed in (claims.preferred_username, claims.name):
        if isinstance(claimed, str) and not _CONTACT_DETAIL.search(claimed):
            with suppress(Refusal):
                return clean_name(claimed)
    return None
