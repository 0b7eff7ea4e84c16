"""Join links, spectator links and invites."""

from typing import Annotated

import msgspec

from realtime.api.native.players.auth import Reader
from realtime.api.native.tables.hosting import PlayerChoice
from realtime.api.native.tables.lookups import (
    AtSeat,
    AtTable,
    HostedTable,
    JoinLink,
    SeatChoice,
    newcomer,
)
from realtime.api.routing import Message, Routes, Shape
from realtime.directory.links import LinkKind
from realtime.directory.people import People
from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations, InviteNotice
from realtime.players.player import Player
from realtime.runtime.instants import iso
from realtime.runtime.wire import Request
from realtime.table import access
from realtime.table.observers import ArriveBySpectatorLink
from realtime.table.seats import Sit
from realtime.table.view import ChipSource, Seats, show_chips, show_seats

routes = Routes("Links and invites")

MAX_USES = 1000


class Uses(Shape):
    uses: Annotated[int, msgspec.Meta(ge=1, le=MAX_USES)] = 1


class NewJoinLink(Shape):
    token: str
    join_url: str
    link_id: str
    uses: int


class NewSpectatorLink(Shape):
    token: str
    spectator_url: str
    link_id: str


class OpenLink(Shape):
    """A spectator link is never used up."""

    link_id: str
    kind: LinkKind
    uses_left: int | None


class OpenLinks(Shape):
    links: list[OpenLink]


class Preview(AtTable):
    game_type: str
    name: str | None
    seats: Seats
    status: str
    settings: dict[str, object]
    spectating: bool
    chips: ChipSource | None
    awaits_start: bool


class NewInvite(Shape):
    invite_id: str
    token: str
    expires_at: str


class Declined(Shape):
    invite_id: str


class Invites(Shape):
    invites: list[InviteNotice]


@routes.post("/api/tables/<table_id>/join-link", refusals=(400, 403, 404))
def make_join_link(
    table: HostedTable, invitations: Invitations, request: Request, body: Uses
) -> NewJoinLink:
    """Make a link that seats one player, or `uses` of them, whatever the join policy."""
    token, link = invitations.make_link(table, "join", body.uses)
    return NewJoinLink(token, f"{request.base_url}/join/{token}", link.key, body.uses)


@routes.post("/api/tables/<table_id>/spectator-link", refusals=(403, 404))
def make_spectator_link(
    table: HostedTable, invitations: Invitations, request: Request
) -> NewSpectatorLink:
    """Make a link that lets any number of people watch, but not sit."""
    token, link = invitations.make_link(table, "spectator")
    return NewSpectatorLink(token, f"{request.base_url}/spectate/{token}", link.key)


@routes.get("/api/tables/<table_id>/links", refusals=(403, 404))
def open_links(table: HostedTable, engine: Engine) -> OpenLinks:
    """The table's links. Their tokens are not kept, so they cannot be shown again."""
    links = engine.links.at(table.id)
    return OpenLinks(
        [OpenLink(k.key, k.kind, k.uses_left if k.kind == "join" else None) for k in links]
    )


@routes.delete("/api/tables/<table_id>/links/<link_id>", refusals=(403, 404))
def withdraw_link(table: HostedTable, invitations: Invitations, link_id: str) -> Message:
    """Withdraw a link. Those who have already used it stay."""
    invitations.withdraw_link(table, link_id)
    return Message("The link no longer works.")


@routes.get("/api/tables/join-link/<token>", refusals=(403, 404, 410))
def preview_join_link(
    reader: Reader, invitations: Invitations, people: People, token: str
) -> Preview:
    """Look at a join link's table. Needs no sign-in and spends nothing."""
    return _preview(invitations, people, "join", token)


@routes.get("/api/tables/spectator-link/<token>", refusals=(403, 404))
def preview_spectator_link(
    reader: Reader, invitations: Invitations, people: People, token: str
) -> Preview:
    """Look at a spectator link's table. Needs no sign-in."""
    return _preview(invitations, people, "spectator", token)


@routes.post("/api/tables/join-link/<token>", refusals=(400, 403, 404, 409, 410))
def use_join_link(player: Player, found: JoinLink, engine: Engine, body: SeatChoice) -> AtSeat:
    """Sit by a join link or an invite's token. Only success spends it."""
    table = found.table
    seat = table.seat_named(body.seat)
    engine.execute(table, Sit(player.id, newcomer(engine, table, player, found.link), seat))
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/spectator-link/<token>", refusals=(403, 404, 409))
def use_spectator_link(
    player: Player, engine: Engine, invitations: Invitations, token: str
) -> AtTable:
    """Observe by a spectator link. A newcomer then needs a join link or an invite to sit."""
    table, _ = invitations.resolve("spectator", token, looking=False)
    engine.execute(table, ArriveBySpectatorLink(newcomer(engine, table, player)))
    return AtTable(table.id)


@routes.post("/api/tables/<table_id>/invite", refusals=(400, 403, 404, 409))
def invite(table: HostedTable, invitations: Invitations, body: PlayerChoice) -> NewInvite:
    """Invite a player, for ten minutes."""
    token, made = invitations.invite(table, body.player_id)
    return NewInvite(made.id, token, iso(made.expires_at))


@routes.get("/api/invites")
def open_invites(player: Player, invitations: Invitations) -> Invites:
    """The caller's open invites. To accept one, arrive, sit or deposit: no token is needed."""
    return Invites(invitations.open_for(player.id))


@routes.post("/api/invites/<invite_id>/decline", refusals=(403, 410))
def decline(player: Player, invitations: Invitations, invite_id: str) -> Declined:
    """Decline an invite, which cancels its token."""
    return Declined(invitations.decline(invite_id, player.id))


def _preview(invitations: Invitations, people: People, kind: LinkKind, token: str) -> Preview:
    table, _ = invitations.resolve(kind, token, looking=True)
    if kind == "spectator":
        access.check_spectating(table)
    seats, settings = show_seats(table, people.names(table.people)), table.game.settings.public()
    return Preview(
        table.id,
        table.game_type,
        table.name,
        seats,
        table.status,
        settings,
        table.spectating,
        show_chips(table),
        table.format.awaits_start(table),
    )
