"""Ending a tabletop."""

from realtime.api.native.admin.auth import Operator
from realtime.api.native.community.shapes import for_the_operator
from realtime.api.routing import Message
from realtime.community.acts import ActLog
from realtime.tabletop.lobbies import Lobbies

operator_routes = for_the_operator()


@operator_routes.post("/api/admin/lobbies/<lobby>/terminate")
def end_tabletop(operator: Operator, lobbies: Lobbies, log: ActLog, lobby: str) -> Message:
    """End a tabletop at once, whether or not anybody is at it."""
    name = lobby.strip().lower()
    lobbies.end(name)
    log.add("end-tabletop", detail=name)
    return Message("The tabletop has ended.")
