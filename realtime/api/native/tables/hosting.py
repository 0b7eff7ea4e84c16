"""The host's controls."""

from realtime.api.native.tables.lookups import AtSeat, AtTable, HostedTable, SeatChoice
from realtime.api.native.tables.seats import Outcome
from realtime.api.routing import Routes, Shape
from realtime.engine.engine import Engine
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.context import as_uuid
from realtime.runtime.instants import iso
from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.change import SentBy
from realtime.table.hosting import End, Kick, SetAccess, TransferHost
from realtime.table.seats import AddBot, ChangeSeat, free_seat
from realtime.table.state import JoinPolicy, SeatName, Table, Visibility
from realtime.table.view import SeatIds

routes = Routes("Hosting")


class BotChoice(SeatChoice):
    level: str | None = None


class PlayerChoice(Shape):
    player_id: str

    def __post_init__(self) -> None:
        if not self.player_id.strip():
            raise ValueError("playerId is empty")
        self.player_id = as_uuid(self.player_id) or self.player_id


class Assignment(PlayerChoice):
    seat: SeatName | None = None


class Kicking(PlayerChoice):
    """`ban` bars return even at a public table, until the host invites the player again."""

    ban: bool = False


class VisibilityChoice(Shape):
    visibility: Visibility | None = None
    join_policy: JoinPolicy | None = None

    def __post_init__(self) -> None:
        if not (self.visibility or self.join_policy):
            raise ValueError("it needs a visibility or a joinPolicy")


class NewHost(AtTable):
    host_player_id: str
    new_host_seat: SeatName


class NewVisibility(AtTable):
    visibility: Visibility
    join_policy: JoinPolicy


class TableSummary(AtTable):
    host_player_id: str
    name: str | None
    seats: SeatIds
    observers: list[str]
    status: str
    game_id: str | None
    created_at: str
    visibility: Visibility
    join_policy: JoinPolicy
    spectating: bool


@routes.post("/api/tables/<table_id>/add-bot", refusals=(400, 403, 404, 409))
def add_bot(player: Player, table: Table, engine: Engine, body: BotChoice) -> AtSeat:
    """Seat a bot. Where there are chips it brings the house's, and `seat` is optional."""
    link_is_out = engine.links.has_join_link(table.id)
    if not access.may_act_as_host(table, player.id, join_link_is_out=link_is_out):
        message = "Only the host can add bots, unless they are away with no link or invite out."
        raise Refusal(403, "NOT_HOST", message)
    has_chips = table.status == "active"
    seat = free_seat(table) if has_chips and body.seat is None else table.seat_named(body.seat)
    if has_chips:
        engine.index.agents.check(table.address)
    level = "basic" if body.level is None else body.level
    engine.execute(table, SentBy(player.id, AddBot(seat, level)))
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/assign-seat", refusals=(400, 403, 404, 409))
def assign_seat(table: HostedTable, engine: Engine, body: Assignment) -> AtSeat:
    """Move a seated player to a free seat."""
    seat = table.seat_named(body.seat)
    engine.execute(table, SentBy(table.host_id, ChangeSeat(body.player_id, seat, by_host=True)))
    return AtSeat(table.id, table.seat_name(seat))


@routes.post("/api/tables/<table_id>/kick", refusals=(400, 403, 404))
def kick(table: HostedTable, engine: Engine, players: Players, body: Kicking) -> TableSummary:
    """Remove a player, an observer or a bot. One with chips at stake goes after the hand."""
    command = Kick(body.player_id, body.ban, is_player=body.player_id in players.roster)
    engine.execute(table, SentBy(table.host_id, command))
    return TableSummary(
        table.id,
        table.host_id,
        table.name,
        table.by_seat(table.seat_ids()),
        list(table.observers),
        table.status,
        table.format.game_id,
        iso(table.created_at),
        table.visibility,
        table.join_policy,
        table.spectating,
    )


@routes.post("/api/tables/<table_id>/transfer-host", refusals=(400, 403, 404, 409))
def transfer_host(table: HostedTable, engine: Engine, body: PlayerChoice) -> NewHost:
    """Make another seated player the host."""
    engine.execute(table, SentBy(table.host_id, TransferHost(body.player_id)))
    return NewHost(table.id, table.host_id, table.seat_name(table.require_seat(table.host_id)))


@routes.post("/api/tables/<table_id>/visibility", refusals=(400, 403, 404))
def set_visibility(table: HostedTable, engine: Engine, body: VisibilityChoice) -> NewVisibility:
    """Change who sees the table, or who may sit. A join policy that is now too wide is narrowed."""
    engine.execute(table, SentBy(table.host_id, SetAccess(body.visibility, body.join_policy)))
    return NewVisibility(table.id, table.visibility, table.join_policy)


@routes.post("/api/tables/<table_id>/terminate", refusals=(403, 404))
def terminate(table: HostedTable, engine: Engine) -> Outcome:
    """End the table: after the hand or match, while another person has chips at stake."""
    if engine.execute(table, SentBy(table.host_id, End())).ending:
        return Outcome("The table has ended.")
    return Outcome("The table will end when this hand or match is over.", pending=True)
