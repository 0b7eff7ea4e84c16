"""A report as one HTML file, with its plots drawn in SVG."""

import math
from html import escape

from sim.report import Report

WIDTH, HEIGHT = 440, 200
LEFT, RIGHT, TOP, BOTTOM = 56, 24, 10, 38
MOST_POINTS = 800

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.3rem; border-left: 6px solid #2a9d5c; padding-left: .7rem }
h1.failed { border-color: #d43d3d }
th { text-align: left; vertical-align: top; padding-right: 2rem; white-space: nowrap }
.plots { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)) }
figure { margin: 1rem 0 0 } figcaption { font-weight: 600 }
svg text { font-size: 11px; fill: currentColor } svg line { stroke: #8884 }
polyline { fill: none; stroke: #2f7fd8; stroke-width: 2; stroke-linecap: round }
pre { overflow-x: auto; font-size: 12px }
"""


def as_page(report: Report) -> str:
    rows = "".join(f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in report.rows())
    lines = "".join(f"<li>{escape(line)}</li>" for line in [*report.problems(), *report.notes])
    plots = "".join(_plot(title, points, report.x_label) for title, points in report.series.items())
    steps = escape("\n".join(report.last_steps))
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Tableside sim {report.mode}</title><style>{_STYLE}</style>
<h1 class="{"passed" if report.findings.ok else "failed"}">{escape(report.verdict)}</h1>
<table>{rows}</table><ul>{lines}</ul><div class="plots">{plots}</div><pre>{steps}</pre>
</html>
"""


def _plot(title: str, points: list[tuple[float, float]], x_label: str) -> str:
    # The highest of each group stands for it, so that thinning hides no spike.
    group = math.ceil(len(points) / MOST_POINTS)
    groups = (points[start : start + group] for start in range(0, len(points), group))
    points = [max(members, key=lambda point: point[1]) for members in groups]
    x_ticks, y_ticks = (_ticks(max(values)) for values in zip(*points, strict=True))

    def x_at(x: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * x / x_ticks[-1], 1)

    def y_at(y: float) -> float:
        return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * y / y_ticks[-1], 1)

    parts = [
        f'<line x1="{LEFT}" x2="{WIDTH - RIGHT}" y1="{y_at(y)}" y2="{y_at(y)}"/>'
        f'<text x="{LEFT - 6}" y="{y_at(y) + 4}" text-anchor="end">{y:,.10g}</text>'
        for y in y_ticks
    ]
    labels = [(x_at(x), HEIGHT - 22, f"{x:,.10g}") for x in x_ticks]
    labels.append((x_at(x_ticks[-1] / 2), HEIGHT - 4, x_label))
    parts += [f'<text x="{x}" y="{y}" text-anchor="middle">{text}</text>' for x, y, text in labels]
    # The first point twice, so that a lone one shows as a dot.
    line = " ".join(f"{x_at(x)},{y_at(y)}" for x, y in [points[0], *points])
    return (
        f"<figure><figcaption>{escape(title)}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(title)}">'
        f'{"".join(parts)}<polyline points="{line}"/></svg></figure>'
    )


def _ticks(highest: float) -> list[float]:
    """Round numbers, from 0 to at least `highest`."""
    highest = highest or 1
    power = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= highest)
    return [step * count for count in range(math.ceil(highest / step) + 1)]
