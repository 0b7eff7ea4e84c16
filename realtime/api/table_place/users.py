"""The provider of `TabletopUser`. Nobody need sign in, until the operator closes the server."""

from typing import NamedTuple

from realtime.api.native.admin.auth import OperatorGate
from realtime.api.native.players.auth import bearer_token, identify_if_signed_in
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request


class TabletopUser(NamedTuple):
    """`player` is None for somebody who has not signed in."""

    player: Player | None
    is_operator: bool = False

    def check(self, request: Request, players: Players) -> None:
        if self.player:
            players.admission.let_in(self.player, request)
        elif not self.is_operator:
            players.admission.check_nameless(request)


async def tabletop_user(request: Request, players: Players, gate: OperatorGate) -> TabletopUser:
    user = TabletopUser(await identify_if_signed_in(request, players))
    try:
        user.check(request, players)
    except Refusal:
        if user.player or not gate.takes(bearer_token(request), request.address):
            raise
        return TabletopUser(None, is_operator=True)
    return user
