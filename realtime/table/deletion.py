"""What a table does when one of its people has been deleted or banned."""

from realtime.table.change import Change, Command
from realtime.table.events import PlayerRenamed
from realtime.table.hosting import End
from realtime.table.leaving import Remove
from realtime.table.seats import make_host
from realtime.table.state import Table


class LetGo(Command):
    """They leave as if by choice, at the same cost, and nothing waits for them."""

    player_id: str

    def apply(self, table: Table, change: Change) -> None:
        player_id, seat = self.player_id, table.seat_of(self.player_id)
        # Their seat may be held a while yet, and must no longer show their name.
        change.announce(PlayerRenamed(player_id))
        if seat is not None and not table.format.may_be_left:
            table.occupant(seat).chose_to_sit_out = True
            table.format.set_sitting_out(table, change, seat, True)
        elif table.holds(player_id):
            Remove(player_id, None).apply(table, change)
        if player_id == table.host_id and not change.ending:
            _replace_host(table, change)


def _replace_host(table: Table, change: Change) -> None:
    """A cash game keeps a host who has left, since they can come back. This one cannot."""
    heirs = [seat for seat, human in table.humans() if not (human.leaving or human.departure)]
    if heirs and not table.pending_ending:
        make_host(table, change, heirs[0])
    else:
        End().apply(table, change)
