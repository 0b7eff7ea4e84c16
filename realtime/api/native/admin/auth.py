"""The provider of `Operator`: whoever gives the operator's token."""

import hashlib
import hmac

from realtime.api.native.players.auth import bearer_token
from realtime.runtime.context import Runtime
from realtime.runtime.instants import MINUTE
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request

WRONG_TOKENS_PER_ADDRESS = (20, 5 * MINUTE)


class Operator:
    """A handler that takes one is closed to everybody else."""


class OperatorGate:
    """With no token in the configuration, nobody passes."""

    def __init__(self, runtime: Runtime) -> None:
        self._expected = _digest(runtime.config.admin_token or "")
        self._wrong = runtime.rate_limit(*WRONG_TOKENS_PER_ADDRESS, "wrong tokens")

    def takes(self, token: str | None, address: str) -> bool:
        if not token:
            return False
        # First, or a guesser past the limit could still tell the right token by its answer.
        self._wrong.check(address)
        if hmac.compare_digest(_digest(token), self._expected):
            return True
        self._wrong.spend(address)
        return False


def operator(request: Request, gate: OperatorGate) -> Operator:
    if not gate.takes(bearer_token(request), request.address):
        raise Refusal(
            401,
            "UNAUTHORIZED",
            "This takes the operator's token as a Bearer token. `tableside admin` prints it.",
            headers={"WWW-Authenticate": 'Bearer realm="operator"'},
        )
    return Operator()


def _digest(token: str) -> bytes:
    """Of one length, so that comparing does not give the token's length away."""
    return hashlib.sha256(token.encode()).digest()
