"""The built-in issuer of JWTs. A token stands for one session, and ends with it."""

from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from realtime.players.claims import bad_token
from realtime.players.sessions import Sessions, SignIn
from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR
from realtime.runtime.records import Records

if TYPE_CHECKING:
    from realtime.players.jose import SigningKey

ISSUER = "tableside"
TOKEN_SECONDS = HOUR
_CURRENT = "current"


class _StoredKey(msgspec.Struct):
    id: str
    ed25519_seed: bytes


class Tokens:
    """Signs with Ed25519, which needs no chance beyond its key, so a seeded run repeats."""

    def __init__(self, runtime: Runtime, sessions: Sessions) -> None:
        self._now = runtime.clock.now
        self._sessions = sessions
        records = Records(runtime.journal, "signing_key", _StoredKey)
        stored = records.get(_CURRENT)
        if stored is None:
            stored = _StoredKey(runtime.new_id(), runtime.rng.randbytes(32))
            records.put(_CURRENT, stored)
        self.key_id, self._seed = stored.id, stored.ed25519_seed

    @cached_property
    def key(self) -> "SigningKey":
        from realtime.players.jose import SigningKey

        return SigningKey(self.key_id, self._seed)

    def issue(self, sign_in: SignIn, handle: str) -> tuple[str, int]:
        """A token for the session that has this handle, and when it expires."""
        now = int(self._now())
        expires = int(min(now + TOKEN_SECONDS, sign_in.session.expires))
        claims = {"iss": ISSUER, "sub": sign_in.player.id, "sid": handle}
        return self.key.sign({**claims, "iat": now, "exp": expires}), expires

    def check(self, token: str) -> SignIn:
        from realtime.players.jose import verify

        claims = verify(token, self.key.public, ISSUER, None, self._now())
        found = self._sessions.use(str(claims.sid))
        if found is None or found.player.id != claims.sub:
            raise bad_token("its session has ended")
        return found
