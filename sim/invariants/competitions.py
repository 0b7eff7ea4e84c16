"""The promises of competitions and the queue, checked against what the rest of the server says."""

from collections.abc import Sequence

from realtime.client.session import Session
from sim import invariants
from sim.findings import Findings
from sim.invariants.secrecy import Json

STARTING_WALLET = 10_000


async def check_one_seat(findings: Findings, player: Session) -> None:
    tables = (await player.get("/api/player/tables"))["tables"]
    held = [table["tableId"] for table in tables if table["mySeat"] is not None]
    if len(held) > 1:
        findings.violate(invariants.ONE_SEAT_EACH, f"One entrant sits at {' and '.join(held)}.")


def check_tournament_chips(findings: Findings, view: Json) -> None:
    """Each stack in the standings is what its table last reported."""
    held = sum(row["chips"] for row in view["standings"])
    if held != (given := view["entrants"] * view["freezeout"]["startingChips"]):
        detail = f"{view['name']} gave out {given} chips, and its entrants hold {held}."
        findings.violate(invariants.TOURNAMENT_CHIPS, detail)


def check_places(findings: Findings, view: Json, people: Sequence[Session]) -> None:
    """Of a finished competition in which nobody has a partner."""
    rows, name = view["standings"], view["name"]
    listed = sorted(row["playerId"] for row in rows if not row["isBot"])
    if listed != sorted(person.player_id for person in people):
        findings.violate(invariants.EACH_PLACE_ONCE, f"{name} does not list each entrant once.")
    places = [row["place"] for row in rows]
    if any(place != places.index(place) + 1 for place in places) or places != sorted(places):
        findings.violate(invariants.EACH_PLACE_ONCE, f"{name} gave the places {places[:50]}.")
    if view["freezeout"] and (not rows[0]["chips"] or any(row["chips"] for row in rows[1:])):
        findings.violate(invariants.EACH_PLACE_ONCE, f"The winner of {name} lacks some chips.")


async def check_prizes(findings: Findings, view: Json, people: Sequence[Session]) -> None:
    """Of a freezeout that is over, among people who have played for nothing else."""
    prizes = {row["playerId"]: row["prize"] for row in view["standings"]}
    is_paid = view["status"] == "finished"
    if is_paid and sum(prizes.values()) != view["buyIn"] * view["entrants"]:
        findings.violate(invariants.PRIZES_EQUAL_BUY_INS, f"{view['name']} lists other prizes.")
    for person in people:
        gain = prizes[person.player_id] - view["buyIn"] if is_paid else 0
        if (wallet := await person.get("/api/wallet"))["balance"] != STARTING_WALLET + gain:
            detail = f"After {view['name']}, an entrant who gained {gain} has {wallet}."
            findings.violate(invariants.PRIZES_EQUAL_BUY_INS, detail)


async def check_results(
    findings: Findings, person: Session, played: int, won: int | None = None
) -> None:
    """A table writes each result in the player's profile, so that is a second count of them."""
    career = (await person.get(f"/api/profile/{person.player_id}"))["career"]
    if career["wins"] + career["losses"] != played or won not in (None, career["wins"]):
        detail = f"A player's profile has {career}, and {played} games were counted for them."
        findings.violate(invariants.RESULTS_COUNT_ONCE, detail)
