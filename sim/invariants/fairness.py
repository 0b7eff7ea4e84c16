"""Nobody gains by hosting, leaving or staying away: judged from views, events and profiles."""

from collections.abc import Callable

import trio

from realtime.client.seating import SeatName
from realtime.client.session import Session
from sim import invariants
from sim.invariants.secrecy import Json
from sim.invariants.tables import TableWitness, Viewer

# For a request that is lost and sent again, a slow commit, and the time between two checks.
WAIT_SLACK_SECONDS = 20


class Screen:
    """What one unbroken socket that gets every view has shown to a player."""

    def __init__(self, witness: TableWitness, viewer: Viewer) -> None:
        self._witness = witness
        self._viewer = viewer
        self.view: Json | None = None
        # Since when each seat that is due has kept this player waiting.
        self.due_since: dict[SeatName, float] = {}

    def show(self, events: list[Json], view: Json | None) -> None:
        """One change. There is no view of a table that has ended."""
        for event in events:
            self._check_stake(event["type"], event["payload"], view)
            if event["type"] == "TIMED_OUT":
                self.due_since.pop(event["payload"]["seat"], None)
        due = [entry["seat"] for entry in view["table"]["toAct"]] if view else []
        self.due_since = {seat: self.due_since.get(seat, trio.current_time()) for seat in due}
        self.view = view

    def check_wait(
        self, seat: SeatName, gone_at: float, allowed: float, time_since: Callable[[float], float]
    ) -> float:
        """Returns how long this player has waited for `seat`, whose player is still gone."""
        if seat not in self.due_since:
            return 0.0
        waited = time_since(max(gone_at, self.due_since[seat]))
        if waited > allowed + WAIT_SLACK_SECONDS:
            detail = f"{self._viewer} has waited {waited:.0f} s for seat {seat}, not {allowed:.0f}"
            self._witness.violate(invariants.NO_LONG_WAIT, detail)
        return waited

    def _check_stake(self, kind: str, payload: Json, view: Json | None) -> None:
        """A host's command leaves others' chips as they were, and removes nobody with a stake."""
        if self.view is None or self.view["isHost"] or not (before := _stakes(self.view)):
            return
        is_kicked = kind == "PLAYER_KICKED" and payload["playerId"] == self._viewer.player_id
        if is_kicked or (kind == "TABLE_ENDED" and payload["ending"]["cause"] == "host"):
            has_moved = before["atStake"] > 0
        elif kind in ("KICK_PENDING", "PLAYER_KICKED", "TABLE_ENDING"):
            has_moved = view is not None and _stakes(view) != before
        else:
            return
        if has_moved:
            detail = f"{kind} moved the {before['atStake']} chips that {self._viewer} had at stake"
            self._witness.violate(invariants.STAKES_SAFE, detail)


def longest_wait(turn_seconds: float | None, *, chips: bool) -> float:
    """How long one turn of an absent player may keep a present one waiting."""
    if turn_seconds is None and chips:
        # After a restart, a whole window passes before the clock can be called.
        return 2 * invariants.SHORT_WAIT_SECONDS
    return max(turn_seconds or 0, invariants.SHORT_WAIT_SECONDS)


async def check_result(witness: TableWitness, starter: Session, *, has_left: bool) -> str:
    """Once a match is over or ended. Returns what the starter's profile says of it."""
    profile = await starter.get(f"/api/profile/{starter.player_id}")
    scored, unscored = (
        [game for game in profile[key] if game["gameId"] == witness.game_id]
        for key in ("recentGames", "unscoredGames")
    )
    if len(games := scored + unscored) != 1:
        witness.violate(invariants.EVERY_RESULT, f"a starter has {len(games)} results of its game")
        return "none"
    reason: str | None = games[0].get("reason")
    if unscored and (has_left or not reason):
        witness.violate(invariants.EVERY_RESULT, "a starter's game is unscored with no good reason")
    return reason or "played out"


def _stakes(view: Json) -> Json | None:
    stakes: Json | None = view["table"]["onLeaving"]
    return stakes
