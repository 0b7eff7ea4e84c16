"""One caller's requests."""

import re
from collections.abc import Mapping
from typing import Any, Self

import msgspec

from realtime.client.errors import ClientError, Refused
from realtime.client.retrying import Backoff
from realtime.client.transport import Transport

PATIENCE_SECONDS = 300.0


class Session:
    """Sends JSON, returns JSON, and raises `Refused` for an error status.

    A request that gets no answer is sent again for `patience` seconds, so it may be carried out
    twice. Moves and seats take that in their stride; a buy-in needs an `Idempotency-Key`.
    """

    def __init__(
        self,
        transport: Transport,
        headers: Mapping[str, str] | None = None,
        player_id: str = "",
        patience: float = PATIENCE_SECONDS,
    ) -> None:
        self.transport = transport
        self.headers = dict(headers or {})
        self.player_id = player_id
        self.patience = patience

    @classmethod
    async def guest(
        cls, transport: Transport, name: str | None = None, patience: float = PATIENCE_SECONDS
    ) -> Self:
        """Sign in as a new guest."""
        made = await cls(transport, patience=patience).post("/api/auth/guest", {"username": name})
        headers = {"x-session-id": made["sessionId"], "x-player-id": made["playerId"]}
        return cls(transport, headers, made["playerId"], patience)

    @classmethod
    async def bearer(
        cls, transport: Transport, token: str, patience: float = PATIENCE_SECONDS
    ) -> Self:
        """Be the player whom a Bearer token names."""
        # HTTP libraries refuse other text with a message that quotes it.
        if not re.fullmatch("[!-~]+", token):
            raise ClientError("That is not a Bearer token: one is ASCII, with no spaces.")
        session = cls(transport, {"authorization": f"Bearer {token}"}, patience=patience)
        session.player_id = (await session.get("/api/auth/me"))["playerId"]
        return session

    async def get(self, path: str) -> Any:
        return await self._request("GET", path, self.headers, b"")

    async def delete(self, path: str) -> Any:
        return await self._request("DELETE", path, self.headers, b"")

    async def post(self, path: str, body: object = None, *, once_as: str | None = None) -> Any:
        """`once_as` is the `Idempotency-Key`."""
        headers = self.headers | {"content-type": "application/json"}
        if once_as is not None:
            headers["idempotency-key"] = once_as
        return await self._request("POST", path, headers, msgspec.json.encode(body or {}))

    async def _request(self, method: str, path: str, headers: dict[str, str], body: bytes) -> Any:
        backoff = Backoff(self.patience)
        while True:
            try:
                return _read(*await self.transport.request(method, path, headers, body))
            except ClientError as error:
                await backoff.wait_or_raise(error)


def _read(status: int, body: bytes) -> Any:
    if status >= 300:
        raise Refused(status, body)
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Refused(status, b"") from None
