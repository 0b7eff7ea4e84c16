"""Join links, spectator links and invites."""

from realtime.api.errors import plain
from realtime.api.routing import Routes, Shape
from realtime.api.tables.hosting import PlayerChoice
from realtime.api.tables.lookups import AtSeat, AtTable, HostedTable, JoinLink, SeatChoice
from realtime.players.player import Player
from realtime.runtime.clock import iso
from realtime.runtime.wire import Request
from realtime.tables.invitations import InviteNotice
from realtime.tables.links import LinkKind
from realtime.tables.observing import check_spectating
from realtime.tables.seating import seat_named
from realtime.tables.service import Tables
from realtime.tables.views import Seats

routes = Routes("Links and invites", errors=plain)


class NewJoinLink(Shape):
    token: str
    join_url: str


class NewSpectatorLink(Shape):
    token: str
    spectator_url: str


class Preview(AtTable):
    game_type: str
    name: str | None
    seats: Seats
    status: str
    settings: dict[str, object]


class NewInvite(Shape):
    invite_id: str
    token: str
    expires_at: str


class Declined(Shape):
    invite_id: str


class Invites(Shape):
    invites: list[InviteNotice]


@routes.post("/api/tables/<table_id>/join-link", refusals=(403, 404))
def make_join_link(table: HostedTable, tables: Tables, request: Request) -> NewJoinLink:
    """Make a link that seats one player, whatever the join policy."""
    token = tables.invitations.make_link(table, "join")
    return NewJoinLink(token, f"{request.base_url}/join/{token}")


@routes.post("/api/tables/<table_id>/spectator-link", refusals=(403, 404))
def make_spectator_link(table: HostedTable, tables: Tables, request: Request) -> NewSpectatorLink:
    """Make a link that lets any number of people watch, and never sit."""
    token = tables.invitations.make_link(table, "spectator")
    return NewSpectatorLink(token, f"{request.base_url}/spectate/{token}")


@routes.get("/api/tables/join-link/<token>", refusals=(403, 404, 410))
def preview_join_link(tables: Tables, token: str) -> Preview:
    """Look at a join link's table. Needs no sign-in and spends nothing."""
    return _preview(tables, "join", token)


@routes.get("/api/tables/spectator-link/<token>", refusals=(403, 404))
def preview_spectator_link(tables: Tables, token: str) -> Preview:
    """Look at a spectator link's table. Needs no sign-in."""
    return _preview(tables, "spectator", token)


@routes.post("/api/tables/join-link/<token>", refusals=(400, 403, 404, 409, 410))
def use_join_link(player: Player, found: JoinLink, tables: Tables, body: SeatChoice) -> AtSeat:
    """Sit by a join link or an invite's token. Only success spends it."""
    table = found.table
    seat = seat_named(table, body.seat)
    tables.seating.sit(table, player.id, seat, found.link)
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/spectator-link/<token>", refusals=(403, 404, 409))
def use_spectator_link(player: Player, tables: Tables, token: str) -> AtTable:
    """Observe by a spectator link. A newcomer can then never sit at this table."""
    table, _ = tables.invitations.resolve("spectator", token, looking=False)
    tables.observing.arrive_as_spectator(table, player.id)
    return AtTable(table.id)


@routes.post("/api/tables/<table_id>/invite", refusals=(400, 403, 404, 409))
def invite(table: HostedTable, tables: Tables, body: PlayerChoice) -> NewInvite:
    """Invite a player, for ten minutes."""
    token, made = tables.invitations.invite(table, body.player_id)
    return NewInvite(made.id, token, iso(made.expires_at))


@routes.get("/api/invites")
def open_invites(player: Player, tables: Tables) -> Invites:
    """The caller's open invites. To accept one, arrive, sit or deposit: no token is needed."""
    return Invites(tables.invitations.open_for(player.id))


@routes.post("/api/invites/<invite_id>/decline", refusals=(403, 410))
def decline(player: Player, tables: Tables, invite_id: str) -> Declined:
    """Decline an invite, which cancels its token."""
    return Declined(tables.invitations.decline(invite_id, player.id))


def _preview(tables: Tables, kind: LinkKind, token: str) -> Preview:
    table, _ = tables.invitations.resolve(kind, token, looking=True)
    if kind == "spectator":
        check_spectating(table)
    seats, settings = tables.views.seats(table), table.game.settings.public()
    return Preview(table.id, table.game_type, table.name, seats, table.status, settings)
