"""Taking chips off a table before the token that can do so expires."""

import base64
import contextlib
import math
import time
from collections.abc import AsyncIterator

import msgspec
import trio

from realtime.client.errors import ClientError
from realtime.client.seating import table_path
from realtime.client.session import Session
from realtime.client.tasks import open_tasks

# Before the token expires: when to begin the last hand, and when to give up even on that.
LAST_HAND_SECONDS, LEAVE_SECONDS = 120, 30


class _Claims(msgspec.Struct):
    exp: float


def seconds_left(token: str) -> float:
    """By this machine's clock. Only the server checks the signature."""
    try:
        claims = base64.urlsafe_b64decode(token.split(".")[1] + "==")
        return msgspec.json.decode(claims, type=_Claims).exp - time.time()
    except (IndexError, ValueError, msgspec.DecodeError):
        return math.inf


@contextlib.asynccontextmanager
async def leaving_in_time(session: Session, table_id: str, seconds: float) -> AsyncIterator[None]:
    """For a block that plays with a token that has `seconds` left. Raises if that cuts it short."""
    expires_at, is_last_hand = trio.current_time() + seconds, False

    async def call_last_hand() -> None:
        nonlocal is_last_hand
        await trio.sleep_until(expires_at - LAST_HAND_SECONDS)
        is_last_hand = True
        with contextlib.suppress(ClientError):
            await session.post(f"{table_path(table_id)}/leave", {"afterHand": True})

    async with open_tasks() as tasks:
        tasks.cancel_scope.deadline = expires_at - LEAVE_SECONDS
        tasks.start_soon(call_last_hand)
        yield
        tasks.cancel_scope.cancel()
    if is_last_hand or trio.current_time() >= expires_at - LEAVE_SECONDS:
        raise ClientError(
            "The token is about to expire, so the bot leaves with its chips. "
            "To play for longer, use --key."
        )
