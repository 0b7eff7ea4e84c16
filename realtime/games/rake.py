"""The house's share of a pot."""

from decimal import Decimal


def rake_on(chips: int, percent: float, cap: int) -> int:
    """`percent` of `chips`, rounded down, and no more than `cap`."""
    if not percent:
        return 0
    # The percentage as it was written: in floats, 4.6% of 1500 falls just short of 69.
    numerator, denominator = Decimal(repr(percent)).as_integer_ratio()
    return min(cap, chips * numerator // (denominator * 100))
