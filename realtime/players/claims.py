"""What we read from a verified JWT."""

from typing import Any

import msgspec

from realtime.runtime.refusal import Refusal

# How far an issuer's clock may run ahead of ours.
LEEWAY_SECONDS = 60.0
MAX_SUBJECT_LENGTH = 255


def unauthorized(message: str) -> Refusal:
    return Refusal(401, "UNAUTHORIZED", message, headers={"WWW-Authenticate": "Bearer"})


def bad_token(reason: str) -> Refusal:
    return unauthorized(f"The token was refused: {reason}.")


class Claims(msgspec.Struct):
    sub: str
    exp: float
    nbf: float = 0.0
    iat: float = 0.0
    aud: str | list[str] | None = None
    client_id: Any = None
    sid: Any = None
    preferred_username: Any = None
    name: Any = None

    def check(self, audience: str | None, now: float) -> None:
        # Amazon Cognito's access tokens name their client, and have no audience.
        meant_for = self.client_id if self.aud is None else self.aud
        if audience not in (meant_for if isinstance(meant_for, list) else [meant_for]):
            raise bad_token("it is meant for another audience")
        if not (self.sub.strip() and self.sub.isprintable()) or len(self.sub) > MAX_SUBJECT_LENGTH:
            raise bad_token(f"its sub must be 1 to {MAX_SUBJECT_LENGTH} printable characters")
        # Written so that NaN fails.
        if not now < self.exp:
            raise bad_token("it has expired")
        if not (self.nbf <= now + LEEWAY_SECONDS and self.iat <= now + LEEWAY_SECONDS):
            raise bad_token("it is not valid yet")
