"""The `Idempotency-Key` header: a retry gets the first answer, and changes nothing."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from realtime.players.player import Player
from realtime.runtime.context import Runtime
from realtime.runtime.instants import DAY
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request

Answer = TypeVar("Answer")

RECEIPT_SECONDS = DAY


class Receipt(msgspec.Struct):
    request: str
    reply: Any
    expires_at: float


class Receipts:
    """The caller's. A handler that takes this accepts the header."""

    def __init__(self, player: Player, request: Request, runtime: Runtime) -> None:
        self._stored = Records(runtime.journal, "receipt", Receipt)
        self._clock = runtime.clock
        self._address = request.address
        given = request.headers.get("idempotency-key")
        self._key = _digest([player.id, given]) if given else None

    def once(self, asked: list[Any], answer_type: type[Answer], do: Callable[[], Answer]) -> Answer:
        """`asked` is what makes two requests the same."""
        if self._key is None:
            return do()
        receipt, now = self._stored.get(self._key), self._clock.now()
        if receipt is None or receipt.expires_at <= now:
            answer = do()
            receipt = Receipt(_digest(asked), answer, now + RECEIPT_SECONDS)
            self._stored.put(self._key, receipt, receipt.expires_at, owner=self._address)
            return answer
        if receipt.request != _digest(asked):
            raise Refusal(409, "IDEMPOTENCY_KEY_REUSED", "That key was used for another request.")
        return msgspec.convert(receipt.reply, answer_type)


def receipts(player: Player, request: Request, runtime: Runtime) -> Receipts:
    return Receipts(player, request, runtime)


def _digest(values: list[Any]) -> str:
    # A list or an object is refused later, and may be too deep to write out.
    scalars = [type(value) if isinstance(value, list | dict) else value for value in values]
    return hashlib.sha256(repr(scalars).encode()).hexdigest()
