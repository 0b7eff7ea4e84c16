"""Small worlds with one table or one competition, so that thousands of seeds can be tried."""

from dataclasses import replace
from random import Random

from sim.competing.parties import contests_of
from sim.replay.run import Plan

# Of bad manners. The faults last longer, until the games that are then under way have ended.
ROWDY_MINUTES = (1, 10)


def scene_for(whole: Plan, seed: int) -> Plan:
    """Seeds take the scenes in turn: a table of each game, and then each kind of competition."""
    games, hours = whole.games, Random(f"scene {seed}").uniform(*ROWDY_MINUTES) / 60
    none = games._replace(scripts=[], tabletop=False)
    table = replace(whole, tables=1, competitions=0, hours=hours, faults_to_the_end=True)
    contest = replace(table, tables=0, competitions=1)
    scenes = [replace(table, games=none._replace(scripts=[script])) for script in games.scripts]
    scenes += [replace(table, games=none._replace(tabletop=True))] * games.tabletop
    scenes += [
        replace(contest, games=none._replace(scripts=[script]), only_format=format)
        for format, scripts in contests_of(games)
        for script in scripts
    ]
    return scenes[seed % len(scenes)]
