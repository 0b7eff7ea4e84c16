"""The `Idempotency-Key` header: a retry gets the first answer, and changes nothing."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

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


def only_once(
    runtime: Runtime,
    request: Request,
    player_id: str,
    asked: list[Any],
    answer_type: type[Answer],
    do: Callable[[], Answer],
) -> Answer:
    """`asked` is what makes two requests the same."""
    if not (given_key := request.headers.get("idempotency-key")):
        return do()
    receipts = Records(runtime.journal, "receipt", Receipt)
    key, now = _digest([player_id, given_key]), runtime.clock.now()
    receipt = receipts.get(key)
    if receipt is None or receipt.expires_at <= now:
        answer = do()
        receipt = Receipt(_digest(asked), answer, now + RECEIPT_SECONDS)
        receipts.put(key, receipt, expires=receipt.expires_at)
        return answer
    if receipt.request != _digest(asked):
        raise Refusal(409, "IDEMPOTENCY_KEY_REUSED", "That key was used for another request.")
    return msgspec.convert(receipt.reply, answer_type)


def _digest(values: list[Any]) -> str:
    # A list or an object is refused later, and may be too deep to write out.
    scalars = [type(value) if isinstance(value, list | dict) else value for value in values]
    return hashlib.sha256(repr(scalars).encode()).hexdigest()
