"""All that we ask of PyJWT. Import it where it is first needed: it is slow and large to load."""

from typing import Any, NamedTuple

import jwt
import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from jwt.algorithms import OKPAlgorithm

from realtime.players.claims import Claims, bad_token

ALGORITHMS = ("RS256", "ES256", "EdDSA")

# By `kid`.
KeySet = dict[str | None, jwt.PyJWK]


class Unverified(NamedTuple):
    """What a token says of itself: good only for choosing the key to check it with."""

    key_id: str | None
    issuer: object


class SigningKey:
    def __init__(self, key_id: str, seed: bytes) -> None:
        self._id = key_id
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        public = OKPAlgorithm.to_jwk(self._private.public_key(), as_dict=True)
        self.jwk: dict[str, str] = {**public, "kid": key_id, "alg": "EdDSA", "use": "sig"}
        self.public = jwt.PyJWK(self.jwk)

    def sign(self, claims: dict[str, Any]) -> str:
        return jwt.encode(claims, self._private, "EdDSA", headers={"kid": self._id})


class _KeyList(msgspec.Struct):
    keys: list[dict[str, Any]]


def read_key_set(document: bytes) -> KeySet:
    """The public signing keys that we can use. An issuer may list others beside them."""
    keys: KeySet = {}
    for entry in msgspec.json.decode(document, type=_KeyList).keys:
        try:
            key = jwt.PyJWK(entry)
        except (jwt.PyJWTError, ValueError, TypeError, NotImplementedError):
            continue
        if key.algorithm_name in ALGORITHMS and key.public_key_use != "enc" and "d" not in entry:
            keys[key.key_id] = key
    return keys


def peek(token: str) -> Unverified:
    try:
        parts = jwt.decode_complete(token, options={"verify_signature": False})
    except (jwt.PyJWTError, RecursionError):
        raise bad_token("it is not a JWT") from None
    return Unverified(parts["header"].get("kid"), parts["payload"].get("iss"))


def verify(token: str, key: jwt.PyJWK, issuer: str, audience: str | None, now: float) -> Claims:
    try:
        # Passing the PyJWK ties the algorithm to the key. PyJWT's clock is not ours.
        payload = jwt.decode(
            token,
            key,
            ALGORITHMS,
            {"verify_exp": False, "verify_nbf": False, "verify_iat": False},
            issuer=issuer,
            audience=audience,
        )
        claims = msgspec.convert(payload, Claims)
    except (jwt.PyJWTError, msgspec.ValidationError) as error:
        # It may quote the token, which may hold what UTF-8 cannot.
        raise bad_token(str(error).encode(errors="replace").decode()) from None
    claims.check(now)
    return claims
