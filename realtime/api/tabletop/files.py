"""The route with which the tabletop page reads pack files."""

from realtime.api.routing import Routes
from realtime.api.tabletop.shapes import catalogued
from realtime.runtime.wire import Reply, Request
from realtime.tabletop import limits
from realtime.tabletop.files import Draft, Upload
from realtime.tabletop.lobbies import Lobbies

routes = Routes("Pack files", errors=catalogued, max_body=limits.UPLOAD_BYTES)


@routes.post("/v1/drafts", refusals=(400, 413, 429, 503), takes=Upload, gives=Draft)
async def draft_request(request: Request, lobbies: Lobbies) -> Reply:
    """Turn pack files into a provisioning request, and point out their slips. Creates nothing."""
    lobbies.requests.spend(request.address)
    return Reply(body=await lobbies.draft(request.body))
