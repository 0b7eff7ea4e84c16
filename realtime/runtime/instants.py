"""Lengths of time, and instants as text. Nothing here reads a clock."""

from datetime import UTC, datetime

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def iso(instant: float) -> str:
    """An instant as JavaScript writes it: 2027-01-15T08:00:00.000Z."""
    moment = datetime.fromtimestamp(instant, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
