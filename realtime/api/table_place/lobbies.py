"""The lobby provisioning API, and the relay's socket."""

from typing import Any, NoReturn

from realtime.api.routing import Json, RawBody, Routes, Text
from realtime.api.table_place.guide import guide
from realtime.api.table_place.links import play_link
from realtime.api.table_place.shapes import (
    LayoutList,
    LayoutReport,
    NewLobby,
    SeatLink,
    lobby_error,
)
from realtime.api.table_place.users import TabletopUser
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.instants import iso
from realtime.runtime.wire import Request, SocketHandler
from realtime.tabletop import limits
from realtime.tabletop.documents import DryRun, Manifest
from realtime.tabletop.errors import Fault
from realtime.tabletop.layouts import LAYOUTS
from realtime.tabletop.live_lobby import Caller
from realtime.tabletop.lobbies import Lobbies
from realtime.tabletop.packs import pack_schema
from realtime.tabletop.request import LobbyRequest

routes = Routes("Tabletop", errors=lobby_error, max_body=limits.BODY_BYTES)

_POST_REFUSALS = (400, 403, 413, 429, 503)


@routes.get("/v1/layouts", refusals=(429,))
def list_layouts(request: Request, lobbies: Lobbies) -> LayoutList:
    """The layouts, the deck slots that each needs, and where it deals them."""
    lobbies.requests.spend(request.address)
    return LayoutList([LayoutReport.of(layout) for layout in LAYOUTS.values()])


@routes.post("/v1/lobbies", status=201, refusals=_POST_REFUSALS)
async def provision_lobby(
    user: TabletopUser,
    request: Request,
    lobbies: Lobbies,
    runtime: Runtime,
    body: RawBody[LobbyRequest],
) -> NewLobby:
    """Lay out a table from packs, and get a link for each seat."""
    lobbies.requests.spend(request.address)
    lobby = await lobbies.provision(body.data, request.address)
    where = (request.base_url, runtime.config.tabletop_client_url, lobby.name)
    seats = [SeatLink(seat, play_link(*where, seat)) for seat in range(lobby.seats)]
    return NewLobby(lobby.name, play_link(*where), seats, iso(lobby.expires_at))


@routes.post("/v1/lobbies/validate", refusals=_POST_REFUSALS)
async def validate_lobby(
    user: TabletopUser, request: Request, lobbies: Lobbies, body: RawBody[LobbyRequest]
) -> Json[DryRun]:
    """The dry run: check and compose the same body, and create nothing."""
    lobbies.requests.spend(request.address)
    return Json(body=(await lobbies.dry_run(body.data, request.address)).report)


@routes.get("/v1/lobbies/<lobby>/scenario", refusals=(403, 404, 410, 429))
def lobby_scenario(
    user: TabletopUser, lobby: str, request: Request, lobbies: Lobbies
) -> Json[Manifest]:
    """All that is needed to provision the same table again."""
    lobbies.requests.spend(request.address)
    return Json(body=lobbies.manifest(lobby))


@routes.get("/llms.txt")
def read_guide(request: Request) -> Text:
    """This API and the pack format in one document, as plain text."""
    return Text(guide(request.base_url))


@routes.get("/pack.schema.json")
def pack_format() -> dict[str, Any]:
    """The JSON Schema of a pack."""
    return pack_schema()


@routes.socket("/ws")
async def relay(
    user: TabletopUser, request: Request, lobbies: Lobbies, players: Players
) -> SocketHandler:
    given = request.query.get
    protocol = given("protocol", "patches")
    caller = Caller(given("player", ""), protocol, given("link", ""), user.player)
    socket = await lobbies.relay.admit(given("lobby", ""), caller, request.address)
    # A large table takes a while to load, and a ban may have come meanwhile.
    user.check(request, players)
    return socket


@routes.get("/ws", documented=False)
async def _no_upgrade(
    user: TabletopUser, request: Request, lobbies: Lobbies, players: Players
) -> NoReturn:
    await relay(user, request, lobbies, players)
    raise Fault("bad_handshake", "/ws is a WebSocket. Ask for an upgrade, with a ws:// client.")


def _not_found() -> NoReturn:
    raise Fault("not_found", "There is no such route. /llms.txt lists them, with their methods.")


for _method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
    _others = () if _method == "GET" else ("/ws", "/llms.txt", "/pack.schema.json", "/healthz")
    for _path in ("/v1/", "/v1/<path:rest>", *_others):
        routes.route(_method, _path, documented=False)(_not_found)
