"""The route with which the tabletop page reads pack files."""

from realtime.api.routing import Json, RawBody, Routes
from realtime.api.table_place.shapes import lobby_error
from realtime.api.table_place.users import TabletopUser
from realtime.runtime.wire import Request
from realtime.tabletop import limits
from realtime.tabletop.files import Draft, Upload
from realtime.tabletop.lobbies import Lobbies

routes = Routes("Pack files", errors=lobby_error, max_body=limits.UPLOAD_BYTES)


@routes.post("/v1/drafts", refusals=(400, 403, 413, 429, 503))
async def draft_request(
    user: TabletopUser, request: Request, lobbies: Lobbies, body: RawBody[Upload]
) -> Json[Draft]:
    """Turn pack files into a provisioning request, and point out their slips. Creates nothing."""
    lobbies.requests.spend(request.address)
    return Json(body=await lobbies.draft(body.data, request.address))
