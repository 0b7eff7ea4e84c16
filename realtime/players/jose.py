"""All that we ask of PyJWT. Import it where it is first needed: it is slow and large to load."""

from contextlib import suppress
from typing import Any, NamedTuple

import jwt
import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from jwt.algorithms import OKPAlgorithm

from realtime.players.claims import Claims, bad_token

_RSA = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512")
ALGORITHMS = (*_RSA, "ES256", "ES384", "ES512", "EdDSA")

# A key by each algorithm that it may be used with, and such keys by `kid`.
Key = dict[str, jwt.PyJWK]
KeySet = dict[str | None, Key]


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
        self.public: Key = {"EdDSA": jwt.PyJWK(self.jwk)}

    def sign(self, claims: dict[str, Any]) -> str:
        return jwt.encode(claims, self._private, "EdDSA", headers={"kid": self._id})


class _KeyList(msgspec.Struct):
    keys: list[dict[str, Any]]


def read_key_set(document: bytes) -> KeySet:
    """The public signing keys that we can use. An issuer may list others beside them."""
    keys: KeySet = {}
    for entry in msgspec.json.decode(document, type=_KeyList).keys:
        if entry.get("use") == "enc" or "d" in entry:
            continue
        # An RSA key need not say which of its algorithms the issuer uses (RFC 7517, 4.4).
        for algorithm in _RSA if entry.get("kty") == "RSA" and "alg" not in entry else (None,):
            with suppress(jwt.PyJWTError, ValueError, TypeError, NotImplementedError):
                key = jwt.PyJWK(entry, algorithm)
                if key.algorithm_name in ALGORITHMS:
                    keys.setdefault(key.key_id, {})[key.algorithm_name] = key
    return keys


def peek(token: str) -> Unverified:
    try:
        parts = jwt.decode_complete(token, options={"verify_signature": False})
    except (jwt.PyJWTError, RecursionError):
        raise bad_token("it is not a JWT") from None
    return Unverified(parts["header"].get("kid"), parts["payload"].get("iss"))


def verify(token: str, key: Key, issuer: str, audience: str | None, now: float) -> Claims:
    try:
        algorithm = str(jwt.get_unverified_header(token).get("alg"))
        if algorithm not in key:
            raise bad_token(f"its key is only for {', '.join(key)}")
        # PyJWT's clock is not ours, and it knows only `aud` as a token's audience.
        payload = jwt.decode(
            token,
            key[algorithm],
            ALGORITHMS,
            {"verify_exp": False, "verify_nbf": False, "verify_iat": False, "verify_aud": False},
            issuer=issuer,
        )
        claims = msgspec.convert(payload, Claims)
    except (jwt.PyJWTError, msgspec.ValidationError) as error:
        # It may quote the token, which may hold what UTF-8 cannot.
        raise bad_token(str(error).encode(errors="replace").decode()) from None
    claims.check(audience, now)
    return claims
