"""Letting a player back in who has lost their password."""

from realtime.api.native.admin.auth import Operator
from realtime.api.native.community.shapes import for_the_operator
from realtime.api.routing import Shape
from realtime.community.acts import ActLog
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal

operator_routes = for_the_operator()


class ResetToken(Shape):
    token: str


@operator_routes.post("/api/admin/players/<player_id>/password-reset", refusals=(400, 409))
def issue_password_reset(
    operator: Operator, players: Players, acts: ActLog, player_id: str
) -> ResetToken:
    """Make a token for `/api/auth/reset-password`. It works once, for an hour."""
    player = players.roster.require(player_id)
    if player.account is None:
        raise Refusal(409, "NO_PASSWORD", "That player has no account, and so no password.")
    acts.add("reset-password", player.id)
    return ResetToken(players.resets.issue(player))
