"""From a Bearer token to a player: a bot's key, or a JWT, whichever issuer signed it."""

from realtime.players.admission import Admission
from realtime.players.claims import bad_token
from realtime.players.keys import KEY_PREFIX, Keys
from realtime.players.notices import Notices
from realtime.players.player import Player
from realtime.players.roster import Roster
from realtime.players.sessions import Sessions
from realtime.players.tokens import Tokens
from realtime.runtime.context import Runtime
from realtime.runtime.wire import Request

MAX_TOKEN_LENGTH = 16 * 1024


class Bearers:
    def __init__(
        self,
        runtime: Runtime,
        roster: Roster,
        sessions: Sessions,
        keys: Keys,
        notices: Notices,
        admission: Admission,
    ) -> None:
        self._keys = keys
        self._sessions = sessions
        self.tokens = Tokens(runtime, sessions)
        self._outside = None
        config = runtime.config
        if config.jwks_url or config.jwt_issuer or config.jwt_audience:
            from realtime.players.outside_issuer import OutsideIssuer

            self._outside = OutsideIssuer(runtime, roster, admission)
            notices.listeners.append(self._outside.hear)

    async def run(self) -> None:
        if self._outside is not None:
            await self._outside.run()

    async def check(
        self, token: str, request: Request, *, socket: bool = False
    ) -> tuple[Player, str]:
        """The token's player and credential, or a 401."""
        if token.lower().startswith(KEY_PREFIX):
            return self._keys.check(token)

        from realtime.players.jose import peek

        if len(token) > MAX_TOKEN_LENGTH:
            raise bad_token(f"it is over {MAX_TOKEN_LENGTH} characters long")
        key_id, issuer = peek(token)
        if key_id == self.tokens.key_id:
            player, session = self.tokens.check(token)
            if socket:
                self._sessions.hold(player, session)
            return player, session.credential
        if self._outside is not None and issuer == self._outside.name:
            return await self._outside.check(token, key_id, request, socket=socket)
        raise bad_token("this server does not trust its issuer")
