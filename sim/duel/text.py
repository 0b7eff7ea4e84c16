"""A report in words, for a terminal."""

from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from sim.duel.report import Report

COLUMNS = ("Place", "Bot", "Result", "95% interval", "Beats", "Loses to", "Games", "ms a move")
_MOST_BOTS_IN_GRID = 40


def as_text(report: Report, is_class: bool) -> str:
    if not report["ok"]:
        forfeits = _forfeits(report) if is_class else []
        lines = [*forfeits, report["problem"], f"Repeat this with --seed {report['seed']}."]
    elif is_class:
        lines = [headline(report), meaning(report), "", *_aligned([COLUMNS, *rows(report)])]
        lines += _grid(report["standings"]) + _forfeits(report)
    else:
        lines = _one_against_another(report)
    return "\n".join(lines)


def headline(report: Report) -> str:
    tables = f" at tables of {report['seats']}" if report["fullTables"] else ""
    return f"{report['games']:,} games of {report['game']}{tables}, seed {report['seed']}"


def meaning(report: Report) -> str:
    unit = "share of games won" if report["unit"] == "share" else "big blinds won per 100 hands"
    return f"The result is a bot's {unit}."


def figure(report: Report, value: float) -> str:
    return f"{value:.1%}" if report["unit"] == "share" else f"{value:+.1f}"


def span(report: Report, interval: Sequence[float] | None) -> str:
    return " to ".join(figure(report, end) for end in interval) if interval else "too few games"


def rows(report: Report) -> list[tuple[str, ...]]:
    cpu_ms = {bot["name"]: bot["cpuMsPerMove"] or 0 for bot in report["bots"]}
    return [
        (
            str(entry["place"]),
            entry["name"],
            figure(report, entry["winRate"]),
            span(report, entry["interval"]),
            str(len(entry["beats"])),
            str(len(entry["losesTo"])),
            f"{entry['games']:,}",
            f"{cpu_ms[entry['name']]:.2f}",
        )
        for entry in report["standings"]
    ]


def _one_against_another(report: Report) -> list[str]:
    first, second = (bot["name"] for bot in report["bots"])
    line = f"{first} against {second}: {figure(report, report['winRate'])} "
    line += "of games won" if report["unit"] == "share" else "big blinds per 100 hands"
    if report["interval"]:
        line += f" (95% interval {span(report, report['interval'])})"
    return [line, headline(report)] + [
        f"{bot['name']}: {bot['moves']:,} moves, {bot['cpuMsPerMove'] or 0} ms of CPU each"
        for bot in report["bots"]
    ]


def _grid(standings: Sequence[dict[str, Any]]) -> list[str]:
    if len(standings) > _MOST_BOTS_IN_GRID:
        return ["", "Who beats whom is too wide to print. It is in --report and --json."]

    def mark(entry: dict[str, Any], other: str) -> str:
        if other == entry["name"]:
            return ""
        return "+" if other in entry["beats"] else "-" if other in entry["losesTo"] else "."

    table = [("", "", *(str(number) for number in range(1, len(standings) + 1)))]
    table += [
        (str(number), entry["name"], *(mark(entry, other["name"]) for other in standings))
        for number, entry in enumerate(standings, 1)
    ]
    key = "Who beats whom: + the row beats the column, - it loses, . too close to tell"
    return ["", key, *_aligned(table, gap=" ")]


def _forfeits(report: Report) -> list[str]:
    lines = [f"  {forfeit['name']} {forfeit['cause']}" for forfeit in report["forfeits"]]
    return ["", "Forfeited, with all their games struck out:", *lines] if lines else []


def _aligned(table: Sequence[Sequence[str]], gap: str = "  ") -> list[str]:
    """The second column, of names, to the left and the others to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return cell + padding if column == 1 else padding + cell

    return [gap.join(padded(*cell) for cell in enumerate(row)).rstrip() for row in table]
