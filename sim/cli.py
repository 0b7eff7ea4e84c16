"""`tableside sim`."""

import click

from sim.classroom.command import classroom
from sim.competing.command import tournament
from sim.duel import duel
from sim.load.command import load
from sim.neighbours.command import neighbours
from sim.phh import phh
from sim.race.command import race
from sim.replay.command import replay
from sim.soak.command import soak


@click.group(commands=[load, race, soak, tournament, classroom, replay, neighbours, duel, phh])
def sim() -> None:
    """Test a server with crowds of bots, or bots against each other."""
