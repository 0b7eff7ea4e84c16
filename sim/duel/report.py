"""A contest's results as the object that `--json` prints, from which text and page are made."""

from collections import Counter, defaultdict
from typing import Any

from sim.duel.contest import Contest
from sim.duel.estimates import Estimate
from sim.duel.standings import Standing, standings_of

Report = dict[str, Any]


def report_of(contest: Contest, game_name: str) -> Report:
    names = [entrant.name for entrant in contest.entrants]
    standings, results = standings_of(contest), contest.results()
    faults = [(names[bot], fault) for bot, fault in sorted(contest.forfeits.items())]
    forfeits = [{"name": name, "cause": fault.cause} for name, fault in faults]
    if contest.breakdown:
        faults.append((f"The game {game_name}", contest.breakdown))
    problems = [f"{name} {fault.cause}" for name, fault in faults]
    violations = [
        {"invariant": "only legal moves are played", "detail": problem}
        for problem, (_, fault) in zip(problems, faults, strict=True)
        if fault.broke_rules
    ]
    if not contest.abandoned:
        problem = None
    elif contest.breakdown or len(names) == 2:
        problem = problems[-1]
    else:
        problem = "Fewer than two bots are left to play."
    first = next((s.result for s in standings if s.bot == 0), None)
    bots = _spending(contest)
    return {
        "ok": problem is None,
        "seed": contest.plan.seed,
        "game": game_name,
        "fullTables": contest.plan.full_tables,
        "seats": contest.plan.seats,
        "games": sum(len(leg.deals) for leg in results),
        "moves": sum(bot["moves"] for bot in bots),
        "errors": len(faults) - len(violations),
        "violations": violations,
        "problem": problem,
        "winRate": first and first.value,
        "interval": first and first.interval,
        "unit": "bb/100" if contest.in_chips else "share",
        "bots": bots,
        "standings": [_entry(standing, standings) for standing in standings],
        "forfeits": forfeits,
    }


def _spending(contest: Contest) -> list[dict[str, Any]]:
    moves: Counter[int] = Counter()
    seconds: defaultdict[int, float] = defaultdict(float)
    for leg, result in contest.results().items():
        for seat, bot in enumerate(leg.lineup):
            moves[bot] += result.moves[seat]
            seconds[bot] += result.cpu_seconds[seat]
    return [
        {
            "name": entrant.name,
            "moves": moves[bot],
            "cpuMsPerMove": round(1000 * seconds[bot] / moves[bot], 3) if moves[bot] else None,
        }
        for bot, entrant in enumerate(contest.entrants)
    ]


def _entry(standing: Standing, standings: list[Standing]) -> dict[str, Any]:
    others = [other for other in standings if other is not standing]
    return {
        "place": standing.place,
        "name": standing.name,
        "games": standing.games,
        **_figure(standing.result),
        "beats": [other.name for other in others if other.bot in standing.beats],
        "losesTo": [other.name for other in others if other.bot in standing.loses_to],
        "versus": {other.name: _figure(standing.versus[other.bot]) for other in others},
    }


def _figure(estimate: Estimate) -> dict[str, Any]:
    return {"winRate": estimate.value, "interval": estimate.interval}
