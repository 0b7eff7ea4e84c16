"""A report as one HTML file, with no script and nothing to fetch."""

from html import escape
from typing import Any

from sim.duel.report import Report
from sim.duel.text import COLUMNS, figure, headline, meaning, rows, span

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 100rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.3rem } h2 { font-size: 1.1rem; margin: 2rem 0 0 } p { margin: .4rem 0 }
li, .problem { overflow-wrap: anywhere }
.problem { border-left: 6px solid #d43d3d; padding-left: .7rem }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .6rem; text-align: right; white-space: nowrap }
tbody tr { border-top: 1px solid #8884 }
tbody th, .standings th:nth-child(2) { text-align: left }
tbody th { max-width: 16rem; overflow: hidden; text-overflow: ellipsis }
svg { display: block; overflow: visible }
svg .even { stroke: #888 } svg .interval { stroke: #2f7fd8; stroke-width: 3 }
svg circle { fill: #2f7fd8 }
.grid { font-size: 12px } .grid td, .grid thead th { padding: .2rem; text-align: center }
.grid td { min-width: 1.6rem; border: 1px solid #8883 } .grid tbody th { padding-left: 0 }
.beats { background: #2f7fd855; font-weight: 700 }
.loses { background: #e8833a55; font-style: italic }
"""
_BAR_WIDTH = 260


def as_page(report: Report) -> str:
    parts = [f"<h1>{escape(headline(report))}</h1>"]
    if report["problem"]:
        parts.append(f'<p class="problem">{escape(report["problem"])}</p>')
    if report["standings"]:
        parts.append(_standings(report))
    if report["forfeits"]:
        parts.append(_forfeits(report))
    if report["standings"]:
        parts.append(_grid(report))
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Tableside sim duel</title><style>{_STYLE}</style>
<main>{"".join(parts)}</main>
</html>
"""


def _standings(report: Report) -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in COLUMNS)
    lines = [
        f'<tr><td>{place}</td><th scope="row">{_name(name)}</th>'
        f"{''.join(f'<td>{cell}</td>' for cell in cells)}<td>{bar}</td></tr>"
        for (place, name, *cells), bar in zip(rows(report), _bars(report), strict=True)
    ]
    return (
        f"<h2>Standings</h2><p>{meaning(report)} The bars show the intervals.</p>"
        f'<div class="wide" tabindex="0"><table class="standings"><thead><tr>{head}<td></td></tr>'
        f"</thead><tbody>{''.join(lines)}</tbody></table></div>"
    )


def _bars(report: Report) -> list[str]:
    """Each result and its interval, beside a line at the mean."""
    values = [entry["winRate"] for entry in report["standings"]]
    spans = [entry["interval"] or (entry["winRate"],) * 2 for entry in report["standings"]]
    least, most = min(low for low, _ in spans), max(high for _, high in spans)

    def x(value: float) -> float:
        return round(float(_BAR_WIDTH * (value - least) / (most - least or 1)), 1)

    mean = x(sum(values) / len(values))
    return [
        f'<svg width="{_BAR_WIDTH}" height="20" aria-hidden="true">'
        f'<line class="even" x1="{mean}" x2="{mean}" y1="-4" y2="24"/>'
        f'<line class="interval" x1="{x(low)}" x2="{x(high)}" y1="10" y2="10"/>'
        f'<circle cx="{x(value)}" cy="10" r="4"/></svg>'
        for value, (low, high) in zip(values, spans, strict=True)
    ]


def _forfeits(report: Report) -> str:
    items = "".join(
        f"<li><b>{_name(forfeit['name'])}</b> {escape(forfeit['cause'])}</li>"
        for forfeit in report["forfeits"]
    )
    return f"<h2>Forfeited</h2><p>All their games are struck out.</p><ul>{items}</ul>"


def _grid(report: Report) -> str:
    standings = report["standings"]
    head = "".join(f'<th scope="col">{number}</th>' for number in range(1, len(standings) + 1))
    lines = [
        f'<tr><th scope="row">{number} {_name(entry["name"])}</th>'
        f"{''.join(_cell(report, entry, other['name']) for other in standings)}</tr>"
        for number, entry in enumerate(standings, 1)
    ]
    what = "lead over" if report["fullTables"] else "result against"
    return (
        f"<h2>Who beats whom</h2><p>A cell is the row's {what} the column. It "
        '<span class="beats">wins</span> or <span class="loses">loses</span> where the whole 95% '
        "interval says so. The rest are too close to tell.</p>"
        f'<div class="wide" tabindex="0"><table class="grid"><thead><tr><td></td>{head}</tr>'
        f"</thead><tbody>{''.join(lines)}</tbody></table></div>"
    )


def _cell(report: Report, entry: dict[str, Any], other: str) -> str:
    if other == entry["name"]:
        return "<td></td>"
    result = entry["versus"][other]
    verdict = "beats" if other in entry["beats"] else "loses" if other in entry["losesTo"] else ""
    value = result["winRate"]
    title = f"{entry['name']} against {other}: {figure(report, value)}"
    title += f" ({span(report, result['interval'])})"
    short = f"{value:.0%}" if report["unit"] == "share" else f"{round(value):+}"
    return f'<td class="{verdict}" title="{escape(title)}">{short}</td>'


def _name(name: str) -> str:
    return f"<bdi>{escape(name)}</bdi>"
