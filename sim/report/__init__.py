"""What a run hands back, and the three ways to show it."""

import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

from sim.findings import Findings


@dataclass
class Report:
    mode: str
    seed: int
    findings: Findings = field(default_factory=Findings)
    # By their names in JSON. A value is a plain one, or a dict of plain ones.
    figures: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # For each plot's title, its (x, y) points.
    series: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    x_label: str = "seconds"
    last_steps: list[str] = field(default_factory=list)

    def plot(self, title: str, x: float, y: float) -> None:
        self.series.setdefault(title, []).append((x, y))

    def as_json(self) -> dict[str, Any]:
        findings = self.findings
        return {
            "ok": findings.ok,
            "mode": self.mode,
            "seed": self.seed,
            "moves": findings.moves,
            "games": findings.games,
            "errors": findings.errors,
            "violations": msgspec.to_builtins(findings.violations),
            "errorMessages": findings.error_messages,
            **self.figures,
            "notes": self.notes,
            **({"lastSteps": self.last_steps} if self.last_steps else {}),
        }

    @property
    def verdict(self) -> str:
        return f"sim {self.mode} {'passed' if self.findings.ok else 'FAILED'}: {self.findings}"

    def rows(self) -> list[tuple[str, str]]:
        figures = {"seed": str(self.seed), **self.figures}
        return [
            (_label(name), _shown(value)) for name, value in figures.items() if value is not None
        ]

    def problems(self) -> list[str]:
        return self.findings.problems()


def _label(name: str) -> str:
    words = re.sub(r"[A-Z]", lambda capital: " " + capital[0].lower(), name)
    return re.sub(r"\b(cpu|mb)\b", lambda word: word[0].upper(), words)


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{_label(name)} {_shown(part)}" for name, part in value.items())
    if isinstance(value, list):
        return " ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int | float) else str(value)
