"""A comparison, as Markdown."""

from collections.abc import Iterator

from bench import markdown
from bench.comparison import LIGHT_LOAD, SEATS, TARGET_LOAD
from bench.markdown import number
from bench.results import Results
from bench.servers import TABLESIDE, TITLES
from bench.targets import Target, verdicts
from bench.window import FLAT_OUT, Load, busy_warning

# The measure, its name, the peers (of which the best counts) and the highest ratio allowed.
RATIO_TARGETS = (
    ("cpu", "CPU per move", ["colyseusSchema"], 0.5),
    ("cpu", "CPU per move", ["boardgameio"], 0.2),
    ("cpu", "CPU per move", ["colyseusMessages"], 1.0),
    ("cpu", "CPU per move", ["colyseusBun"], 1.0),
    (
        "memory",
        "Memory per added socket",
        ["colyseusSchema", "colyseusMessages", "colyseusBun"],
        0.35,
    ),
)
MOST_BYTES_PER_MOVE = 500
MOST_MEDIAN_MS = 5
PLAY_COLUMNS = {
    "cpu": "CPU, µs/move",
    "p50": "p50, ms",
    "p99": "p99, ms",
    "bytes": "Bytes/move",
    "memory": "kB/added socket",
    "memoryFromEmpty": "kB/socket from empty",
    "totalMemory": "Total, MB",
    "driver": "Driver busy, %",
}
IDLE_COLUMNS = {"corePercent": "CPU, % of a core", "totalMemory": "Total, MB"}


def load_title(load: Load) -> str:
    if load == FLAT_OUT:
        return "Flat out"
    return f"{load:,} moves/s" if load else "Seated and idle"


def report(results: Results) -> str:
    return "\n\n".join(_paragraphs(results))


def _paragraphs(results: Results) -> Iterator[str]:
    plan = results.plan
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    yield (
        f"{results.setting.sentence()} {plan.tables:,} tables, {plan.tables * SEATS:,} sockets; "
        f"rounds: {plan.rounds}; windows of {plan.seconds:g} s. From npm: {versions}."
    )
    if plan.serve_options:
        yield f"Tableside ran with `{' '.join(plan.serve_options)}`."
    yield from (f"**Failed:** {failure}" for failure in results.failures)
    windows = [window for trial in results.trials for window in trial.windows]
    yield from busy_warning([*windows, *results.whole_games.values()])
    if rows := list(_targets(results)):
        yield "### Targets"
        yield f"Each ratio is Tableside's figure over the peer's, at {load_title(TARGET_LOAD)}."
        yield verdicts(rows)
        if short := [TITLES[s] for s in plan.servers if results.fell_short(s, TARGET_LOAD)]:
            yield f"Measured short of that rate: {'; '.join(short)}."
    for load in plan.loads:
        yield f"### {load_title(load)}"
        yield _load_table(results, load)
    if results.whole_games:
        yield f"### {plan.games:,} whole games"
        yield _games_table(results)


def _targets(results: Results) -> Iterator[Target]:
    for measure, name, peers, most in RATIO_TARGETS:
        ratios = results.ratios(measure)
        if all(peer in ratios for peer in peers):
            best = max(peers, key=ratios.__getitem__)
            # A backlog swells a peer's memory, but its CPU is still over the moves that it made.
            doubt = _doubt(results, TARGET_LOAD, [] if measure == "cpu" else [best])
            yield Target(f"{name} against {TITLES[best]}", ratios[best], most, doubt)
    for hand, size in results.bytes_by_hand.items():
        yield Target(f"Bytes per move in hand {hand}", size, MOST_BYTES_PER_MOVE)
    for measure, name, load, most in (
        ("bytes", "Bytes per move", TARGET_LOAD, MOST_BYTES_PER_MOVE),
        ("p50", "Median latency, ms,", LIGHT_LOAD, MOST_MEDIAN_MS),
    ):
        if (value := results.ours(measure, load)) is not None:
            yield Target(f"{name} at {load_title(load)}", value, most, _doubt(results, load, []))


def _doubt(results: Results, load: Load, peers: list[str]) -> str | None:
    if results.missing_trials:
        return "trials are missing"
    for server in [TABLESIDE, *peers]:
        if results.fell_short(server, load):
            return f"{TITLES[server]} fell short of the rate"
    return None


def _games_table(results: Results) -> str:
    heads = ["Server", "Moves/game", "CPU, ms/game", "CPU, µs/move", "Bytes/move", "Seconds"]
    rows: list[list[str | float]] = [
        [
            TITLES[server],
            window.moves / window.games,
            window.server_cores * window.seconds * 1000 / window.games,
            window.cpu_us_per_move,
            window.bytes_per_move,
            window.seconds,
        ]
        for server, window in results.whole_games.items()
    ]
    return markdown.table(heads, rows)


def _load_table(results: Results, load: Load) -> str:
    columns = PLAY_COLUMNS if load else IDLE_COLUMNS
    heads = ["Server", *(["Moves/s", "Games ended"] if load else []), *columns.values()]
    rows = []
    for server in results.servers_at(load):
        play = _rate_and_games(results, server, load) if load else []
        figures = [_figure(results, measure, server, load) for measure in columns]
        rows.append([TITLES[server], *play, *figures])
    return markdown.table(heads, rows)


def _rate_and_games(results: Results, server: str, load: Load) -> list[str]:
    windows = [window for _, window in results.windows(server, load)]
    rate = _figure(results, "rate", server, load)
    if limits := results.limits(server, load):
        flag = "limit" if load == FLAT_OUT else "**short**"
        rate += f"; {flag}: {', '.join(limits)}"
    return [rate, str(sum(window.games for window in windows))]


def _figure(results: Results, measure: str, server: str, load: Load) -> str:
    middle, low, high = map(number, results.spread(measure, server, load))
    return middle if low == high else f"{middle} ({low} to {high})"
