"""Chips are neither made nor lost: by the players' own wallets, and by the operator's ledger."""

from collections.abc import Sequence

from realtime.client.seating import table_path
from realtime.client.session import Session
from sim import invariants
from sim.findings import Findings
from sim.invariants.secrecy import Json


async def chips_held(players: Sequence[Session]) -> int:
    wallets = [await player.get("/api/wallet") for player in players]
    return sum(wallet["balance"] + wallet["atTables"] for wallet in wallets)


async def hands_played(host: Session, table_id: str) -> list[Json]:
    hands: list[Json] = []
    path = f"{table_path(table_id)}/hands?after="
    while page := (await host.get(f"{path}{hands[-1]['number'] if hands else 0}"))["hands"]:
        hands += page
    return hands


def check_takings(
    findings: Findings, table_id: str, before: int, after: int, rake: tuple[int, float]
) -> None:
    """What the players hold after a table has ended is what they held before, less the rake."""
    if not rake[0] <= before - after <= rake[1]:
        findings.violate(
            invariants.CHIPS_CONSERVED,
            f"Table {table_id}: its players went from {before} chips to {after}, "
            f"and its history shows a rake of {rake[0]}.",
        )


def check_ledger(findings: Findings, chips: Json) -> None:
    held = chips["inWallets"] + chips["atTables"] + chips["setAside"] + chips["rake"]
    if difference := chips["issued"] - chips["retired"] - held:
        findings.violate(invariants.CHIPS_CONSERVED, f"The ledger is out by {difference} chips.")
