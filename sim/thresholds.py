"""`--fail-if`: conditions on a report's figures that make the run fail."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from sim.report import Report

COMMON_FIGURES = ("moves", "games", "errors")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
}
_FORM = re.compile(
    rf"\s*([^<>=!]+?)\s*({'|'.join(_COMPARISONS)})\s*(-?\d*\.?\d+|true|false)\s*", re.IGNORECASE
)


@dataclass(frozen=True)
class Threshold:
    figure: str
    comparison: str
    limit: float
    text: str
    # The figure's value if the report leaves it out.
    otherwise: int | None = None

    @classmethod
    def parse(cls, text: str, figures: Sequence[str]) -> "Threshold":
        """Raises `ValueError`. A figure that ends in a dot holds counts under any names."""
        if not (found := _FORM.fullmatch(text)):
            raise ValueError(
                f"Cannot read {text!r}. Give a figure, one of {' '.join(_COMPARISONS)} and a plain "
                "number, all in quotes, such as 'latencyMs.p99>100'."
            )
        name, comparison, word = found[1].lower(), found[2], found[3].lower()
        limit = float({"true": "1", "false": "0"}.get(word, word))
        known = {figure.lower(): figure for figure in (*COMMON_FIGURES, *figures)}
        group, dot, part = name.partition(".")
        if part and group + dot in known:
            return cls(known[group + dot] + part, comparison, limit, text.strip(), otherwise=0)
        if name in known and not name.endswith("."):
            return cls(known[name], comparison, limit, text.strip())
        nearest = known[get_close_matches(name, known, n=1, cutoff=0)[0]]
        nearest += "NAME" if nearest.endswith(".") else ""
        raise ValueError(f"No figure is named {found[1]!r}. Did you mean {nearest!r}?")

    def check(self, report: Report) -> None:
        name, _, part = self.figure.partition(".")
        value: Any = report.as_json().get(name, None if part else self.otherwise)
        if part:
            value = (value or {}).get(part, self.otherwise)
        if value is None:
            # A run that has already failed need not be told of all that it did not get to.
            if report.findings.ok:
                report.findings.error(f"{self.figure} was not measured, so {self.text} fails.")
        elif _COMPARISONS[self.comparison](value, self.limit):
            report.findings.error(f"{self.figure} is {value}, and the run fails if {self.text}.")


LONG_STALL = Threshold("longestStallMs", ">", 2000, "longestStallMs>2000", otherwise=0)


def with_default(thresholds: Sequence[Threshold]) -> tuple[Threshold, ...]:
    is_replaced = any(threshold.figure == LONG_STALL.figure for threshold in thresholds)
    return tuple(thresholds) if is_replaced else (*thresholds, LONG_STALL)
