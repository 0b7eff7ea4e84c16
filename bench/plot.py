"""A comparison, as an SVG of bars: medians, with a whisker from the lowest round to the highest."""

from collections.abc import Iterator

from bench.comparison import LIGHT_LOAD, TARGET_LOAD
from bench.markdown import number
from bench.report import PLAY_COLUMNS, load_title
from bench.results import Results
from bench.servers import TABLESIDE, TITLES
from bench.window import Load

PANELS: tuple[tuple[str, Load], ...] = (
    ("cpu", LIGHT_LOAD),
    ("cpu", TARGET_LOAD),
    ("p50", LIGHT_LOAD),
    ("p99", TARGET_LOAD),
    ("memory", TARGET_LOAD),
    ("bytes", TARGET_LOAD),
)
COLUMNS = 2
PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 420, 169, 16
LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT = 135, 205, 24


def plot(results: Results) -> str:
    panels = [(measure, load) for measure, load in PANELS if results.servers_at(load)]
    width, height = COLUMNS * PANEL_WIDTH, -(-len(panels) // COLUMNS) * PANEL_HEIGHT + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222">',
        "<title>The cost of Spades on each server. Shorter is better.</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for index, (measure, load) in enumerate(panels):
        row, column = divmod(index, COLUMNS)
        corner = f"{MARGIN + column * PANEL_WIDTH} {MARGIN + row * PANEL_HEIGHT}"
        lines += [f'<g transform="translate({corner})">', *_panel(results, measure, load), "</g>"]
    note = "Shorter is better. * did not reach the rate."
    lines.append(f'<text x="{MARGIN}" y="{height - MARGIN}" fill="#555">{note}</text>')
    return "\n".join([*lines, "</svg>", ""])


def _panel(results: Results, measure: str, load: Load) -> Iterator[str]:
    yield f'<text y="14" font-weight="bold">{load_title(load)}: {PLAY_COLUMNS[measure]}</text>'
    spreads = {name: results.spread(measure, name, load) for name in results.servers_at(load)}
    short = {name for name in spreads if results.fell_short(name, load)}
    # The latency of a server that falls behind has no bound, and would flatten the other bars.
    in_scale = spreads.keys() - short if measure in ("p50", "p99") else spreads.keys()
    longest = max(1.0, *(spreads[name].high for name in in_scale or spreads))
    for row, (name, spread) in enumerate(spreads.items()):
        top = 26 + row * ROW_HEIGHT
        bar, low, high = (round(min(max(x / longest, 0), 1) * BAR_WIDTH) for x in spread)
        colour = "#1b7f5c" if name == TABLESIDE else "#a9b2bc"
        value = number(spread.median) + ("*" if name in short else "")
        yield f'<text y="{top + 13}">{TITLES[name]}</text>'
        yield f'<rect x="{LABEL_WIDTH}" y="{top}" width="{bar}" height="17" fill="{colour}"/>'
        yield f'<path d="M{LABEL_WIDTH + low} {top + 8.5}h{high - low}" stroke="#222"/>'
        yield f'<text x="{LABEL_WIDTH + high + 6}" y="{top + 13}">{value}</text>'
