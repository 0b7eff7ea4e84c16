"""Whether a figure meets its target."""

from collections.abc import Iterable
from typing import NamedTuple

from bench import markdown


class Target(NamedTuple):
    name: str
    value: float
    most: float
    # Why the run cannot show that it is met, however good the value.
    doubt: str | None = None

    @property
    def verdict(self) -> str:
        if self.value > self.most:
            return "**missed**"
        return f"**unproven**: {self.doubt}" if self.doubt else "met"

    @property
    def result(self) -> str:
        """With more digits if rounding would hide which side of the target it is on."""
        rounded = markdown.number(self.value)
        return f"{self.value:.4g}" if rounded == markdown.number(self.most) else rounded


def verdicts(targets: Iterable[Target]) -> str:
    rows = [(each.name, each.result, f"≤ {each.most:g}", each.verdict) for each in targets]
    return markdown.table(["Measure", "Result", "Target", "Verdict"], rows)
