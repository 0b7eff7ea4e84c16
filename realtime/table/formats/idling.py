"""Who is sent away from a cash game for doing nothing. Nothing else frees their places."""

from collections.abc import Iterator

from realtime.runtime.instants import DAY, HOUR
from realtime.table.clocks import is_anybody_waiting
from realtime.table.formats.base import kept_seconds
from realtime.table.state import Table

IDLE_PLAYER_SECONDS = HOUR
PAUSED_SEAT_SECONDS = DAY


def idle_people(table: Table) -> Iterator[tuple[str, float]]:
    """Each with the instant at which they go, if nothing changes."""
    seat_seconds = PAUSED_SEAT_SECONDS if table.pause else IDLE_PLAYER_SECONDS
    for player_id, seen_at in table.observers.items():
        if player_id not in table.connected:
            yield player_id, seen_at + IDLE_PLAYER_SECONDS
    for seat, human in table.humans():
        if human.leaving:
            continue
        prompt, is_connected = table.prompts.get(seat), human.id in table.connected
        if prompt is None:
            if not is_connected and not table.format.has_stake(table, seat):
                yield human.id, human.active_at + seat_seconds
        elif prompt.due is not None and not prompt.paused:
            continue
        elif is_anybody_waiting(table, besides=seat):
            yield human.id, prompt.opened_at + IDLE_PLAYER_SECONDS
        elif not table.connected:
            yield human.id, max(prompt.opened_at, table.active_at) + kept_seconds(table)
