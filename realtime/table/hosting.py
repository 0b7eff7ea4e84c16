"""What a table's controller may do. None of it moves chips that somebody else has at stake."""

from realtime.runtime.refusal import Refusal
from realtime.table import access
from realtime.table.change import Change, Command
from realtime.table.effects import DropLinks, WithdrawInvite
from realtime.table.events import KickPending, TableEnding, ViewChanged, VisibilityChanged
from realtime.table.leaving import Remove, end_table, has_rival_with_stake
from realtime.table.seats import make_host
from realtime.table.state import Ending, JoinPolicy, Table, Visibility, without

KICKS_REMEMBERED = 1000


class Kick(Command):
    occupant_id: str
    ban: bool = False
    # Whether the id is a player's. Such a one can be banned after leaving.
    is_player: bool = False

    def apply(self, table: Table, change: Change) -> None:
        target = self.occupant_id
        if target == table.host_id:
            raise Refusal(400, "INVALID_PLAYER", "You cannot kick yourself. Leave instead.")
        if not table.holds(target):
            if not (self.ban and self.is_player):
                raise Refusal(400, "INVALID_PLAYER", "That player is not at this table.")
            self._shut_out(table, change)
            return
        if target in table.people:
            self._shut_out(table, change)
        seat = table.seat_of(target)
        if seat is None or not table.format.has_stake(table, seat):
            Remove(target, "kicked").apply(table, change)
        elif table.occupant(seat).departure != "kicked":
            table.occupant(seat).departure = "kicked"
            change.announce(KickPending(target, table.seat_name(seat)))

    def _shut_out(self, table: Table, change: Change) -> None:
        target = self.occupant_id
        banned = table.kicked.pop(target, False) or self.ban or table.visibility != "public"
        table.kicked = dict([*table.kicked.items(), (target, banned)][-KICKS_REMEMBERED:])
        table.admitted = without(table.admitted, target)
        change.effects.append(WithdrawInvite(target))


class End(Command):
    def apply(self, table: Table, change: Change) -> None:
        ending = Ending("host", table.host_id)
        if not has_rival_with_stake(table):
            end_table(table, change, ending)
        elif table.pending_ending is None:
            table.pending_ending = ending
            change.announce(TableEnding())


class TransferHost(Command):
    new_host_id: str

    def apply(self, table: Table, change: Change) -> None:
        seat = table.seat_of(self.new_host_id)
        if self.new_host_id == table.host_id:
            raise Refusal(400, "INVALID_PLAYER", "You are the host already.")
        if seat is None or table.occupant(seat).bot:
            raise Refusal(400, "INVALID_PLAYER", "The new host must be a person who is seated.")
        if table.pending_ending or table.occupant(seat).departure == "kicked":
            message = "A kick or the table's end is waiting for this hand. Try again after it."
            raise Refusal(409, "HAND_UNDER_WAY", message)
        make_host(table, change, seat)


class SetAccess(Command):
    """None keeps a value, but a policy that is now too wide is narrowed."""

    visibility: Visibility | None
    join_policy: JoinPolicy | None

    def apply(self, table: Table, change: Change) -> None:
        old, new = table.visibility, self.visibility or table.visibility
        if fault := access.policy_fault(new, self.join_policy):
            raise Refusal(400, "INVALID_BODY", fault)
        if table.bank == "own" and table.controller == "host" and new != "private":
            raise Refusal(409, "OWN_CHIPS", "A table with chips of its own stays private.")
        policy, allowed = self.join_policy or table.join_policy, access.policies_for(new)
        table.visibility, table.join_policy = new, policy if policy in allowed else allowed[0]
        change.announce(VisibilityChanged(table.id, new, old, table.join_policy))


class NoteLink(Command):
    """A link or an invite has been made. An invite lets back somebody who was kicked."""

    invitee_id: str | None = None

    def apply(self, table: Table, change: Change) -> None:
        table.has_links, table.active_at = True, change.now
        if self.invitee_id:
            table.kicked.pop(self.invitee_id, None)


class NoteLinkGone(Command):
    """With no link or invite out, the others may add bots in place of a host who is away."""

    is_stored = False

    def apply(self, table: Table, change: Change) -> None:
        if access.is_stuck_without_host(table):
            change.announce(ViewChanged(table.id))


class ExpireLinks(Command):
    def apply(self, table: Table, change: Change) -> None:
        table.has_links = False
        change.effects.append(DropLinks())
