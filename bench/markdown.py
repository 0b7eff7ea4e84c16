"""Figures as Markdown, for docs/performance.md."""

import re
from collections.abc import Iterable, Sequence

from bench.processes import ROOT, BenchError

PAGE = ROOT / "docs" / "performance.md"


def number(value: float) -> str:
    if abs(value) >= 10:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 2 else f"{value:.2f}"


def table(heads: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    cells = [[_cell(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in (heads, ["---"] * len(heads), *cells))


def publish(name: str, text: str) -> None:
    """Replace what stands between the page's two markers of that name."""
    start, end = f"<!-- {name}: generated -->", f"<!-- {name}: end -->"
    block = f"{start}\n\n{text}\n\n{end}"
    page, found = re.subn(f"{start}.*?{end}", lambda _: block, PAGE.read_text(), flags=re.S)
    if found != 1:
        raise BenchError(f"{PAGE} must have one {start} and one {end}.")
    PAGE.write_text(page)


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else number(value)
