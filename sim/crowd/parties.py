"""Parties: the same few guests, at one table after another."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import trio

from realtime.client.errors import ClientError, Refused
from realtime.client.session import Session
from sim import invariants
from sim.crowd import tabletop
from sim.crowd.churn import ChurningSitting
from sim.crowd.punctual import PunctualSitting
from sim.crowd.rowdy import RowdySitting
from sim.crowd.sitting import Sitting
from sim.crowd.stage import Stage
from sim.findings import leaves
from sim.scripts import Repertoire, Script

# Hands or matches at one table with chips.
CALM_GAMES = 50
CHURNING_GAMES = (2, 20)
ROWDY_SHARE = 0.6
ONLOOKERS = invariants.MAX_OBSERVERS + 3
# A player may be at only so many tables at once.
TABLES_PER_ONLOOKER = 50


def sockets_for(script: Script | None, spectators: int) -> int:
    return (tabletop.CLIENTS if script is None else len(script.seats)) + spectators


async def calm_party(stage: Stage, script: Script | None, spectators: int, endless: bool) -> None:
    """Play one game, or go on until the stage is halted."""
    async with recording_failure(stage):
        people = await _guests(stage, 1 if script is None else sockets_for(script, spectators))

        async def play() -> None:
            if script is None:
                await tabletop.Lobby(stage, people[0], spectators).play()
            else:
                players, watchers = people[: len(script.seats)], people[len(script.seats) :]
                await Sitting(stage, script, players, watchers, CALM_GAMES if endless else 1).play()

        await _repeat(stage, play, endless)


async def punctual_party(stage: Stage, script: Script) -> None:
    async with recording_failure(stage):
        players = await _guests(stage, len(script.seats))

        async def play() -> None:
            await PunctualSitting(stage, script, players, [], CHURNING_GAMES[1]).play()

        await _repeat(stage, play, endless=True)


async def churning_parties(stage: Stage, games: Repertoire, tables: int) -> None:
    """Play on until the stage's last round is over."""
    async with recording_failure(stage), trio.open_nursery() as nursery:
        for number in range(tables):
            if number % TABLES_PER_ONLOOKER == 0:
                onlookers = await _guests(stage, ONLOOKERS)
            nursery.start_soon(_churning_party, stage, games.at(number), onlookers)


async def _churning_party(stage: Stage, script: Script | None, onlookers: list[Session]) -> None:
    async with recording_failure(stage):
        players = await _guests(stage, 1 if script is None else len(script.seats) + 1)

        async def play() -> None:
            if script is None:
                with stage.until_clock_leaps():
                    await tabletop.Lobby(stage, players[0], 0).play()
            else:
                games = stage.rng.randint(*CHURNING_GAMES)
                kind = RowdySitting if stage.rng.random() < ROWDY_SHARE else ChurningSitting
                await kind(stage, script, players, onlookers, games).play()

        await _repeat(stage, play, endless=True)


async def _repeat(stage: Stage, play: Callable[[], Awaitable[None]], endless: bool) -> None:
    while not stage.halted:
        await play()
        if stage.last_round or not endless:
            return


async def _guests(stage: Stage, count: int) -> list[Session]:
    """None at all, once the stage is halted."""
    async with stage.doorway:
        return [] if stage.halted else [await stage.guest() for _ in range(count)]


@asynccontextmanager
async def recording_failure(stage: Stage) -> AsyncIterator[None]:
    """A party that meets what it did not expect stops, and the others play on."""
    try:
        yield
    except* ClientError as group:
        for error in leaves(group):
            if isinstance(error, Refused) and error.status == 401:
                stage.findings.violate(invariants.NOTHING_LOST, "A session is no longer valid.")
            else:
                stage.findings.failed(error)
