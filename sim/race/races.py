"""The races."""

import itertools
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from realtime.games.actions import random_action
from sim import invariants
from sim.crowd.table import DrivenTable, attempt
from sim.crowd.tabletop import lobby_request
from sim.invariants.chips import check_takings, chips_held
from sim.race.heat import Entry, Heat, winners
from sim.scripts import Script

WALLET_TABLES = 5
DEAL_SECONDS = 90
SHORTEST_TTL_SECONDS = 60


async def one_seat(heat: Heat, script: Script) -> None:
    await _race_for_a_seat(heat, await heat.table(script))


async def the_last_seat(heat: Heat, script: Script) -> None:
    await _race_for_a_seat(heat, await heat.table(script, seated=len(script.seats) - 1))


async def _race_for_a_seat(heat: Heat, table: DrivenTable) -> None:
    seq = (await heat.state(table))["seq"]
    heat.expect(await heat.release(_all_try(heat, table)), 1, 409)
    await heat.check_seats(table, seq + 1)


def _all_try(heat: Heat, table: DrivenTable) -> list[Entry]:
    return [partial(table.sit, racer, table.script.seats[-1]) for racer in heat.crowd]


def _spent(script: Script) -> int:
    return 403 if script.chips else 410


async def one_join_link(heat: Heat, script: Script) -> None:
    table = await heat.table(script)
    link, seats = await table.link(), itertools.cycle(table.free_seats())
    entries = [partial(table.sit, racer, next(seats), link) for racer in heat.crowd]
    heat.expect(await heat.release(entries), 1, _spent(script))
    await heat.check_seats(table, 1)


async def the_observer_slots(heat: Heat, script: Script) -> None:
    table = await heat.table(script)
    link = f"/api/tables/spectator-link/{await table.link('spectator')}"
    doors = itertools.cycle([f"{table.path}/arrive", f"{table.path}/join", link])
    results = await heat.release([partial(racer.post, next(doors)) for racer in heat.crowd])
    admitted = {heat.crowd[index].player_id for index in winners(results)}
    table.witness.observed_by(len(admitted))
    heat.expect(results, min(len(heat.crowd), invariants.MAX_OBSERVERS), 409)
    observers = {person["playerId"] for person in (await heat.state(table))["observers"]}
    heat.require(observers == admitted, "the observers are not as their answers said")
    await heat.check_seats(table, len(admitted))


async def invite_against_decline(heat: Heat, script: Script) -> None:
    table, invitee = await heat.table(script), heat.crowd[0]
    invite = await table.do(table.host, "invite", {"playerId": invitee.player_id})
    accept: Entry = partial(table.sit, invitee, script.seats[-1], invite["token"])
    decline: Entry = partial(invitee.post, f"/api/invites/{invite['inviteId']}/decline")
    # Half of the time each should come first. A second deposit would be a top-up.
    acceptances = 1 if script.chips else len(heat.crowd) // 2
    results = await heat.release([accept] * acceptances + [decline] * max(2, acceptances))
    heat.expect(results, 1, 410, _spent(script))
    await heat.check_seats(table, int(invitee in table.seated))


async def sit_against_leave(heat: Heat, script: Script) -> None:
    table, holder = await heat.table(script), heat.regulars[1]
    await table.sit(holder, script.seats[-1])
    seq = (await heat.state(table))["seq"]
    leave = partial(table.leave, holder, table.seated[holder])
    left, *results = await heat.release([leave, *_all_try(heat, table)])
    heat.expect([left], 1)
    heat.expect(results, range(2), 409)
    # In a game for two that seat started play, and the bot that took it over may have moved.
    await heat.check_seats(
        table, seq + 1 + len(winners(results)) if len(script.seats) > 2 else None
    )


async def sit_against_terminate(heat: Heat, script: Script) -> None:
    table = await heat.table(script)
    before = await chips_held(heat.crowd) if script.chips else 0
    ended, *results = await heat.release([table.terminate, *_all_try(heat, table)])
    heat.expect([ended], 1)
    heat.expect(results, range(2), 404, 409)
    heat.require(
        winners(results) or {r.status for r in results} == {404}, "a free seat was refused"
    )
    heat.require(await attempt(heat.state(table), 404) == 404, "the table is still there")
    if script.chips and (sat := winners(results)):
        wallet = await heat.crowd[sat[0]].get("/api/wallet")
        heat.require(not wallet["atTables"], "chips are left at a table that has ended")
        check_takings(heat.stage.findings, table.id, before, await chips_held(heat.crowd), (0, 0))


async def one_turn(heat: Heat, script: Script) -> None:
    table = await heat.table(script, seated=len(script.seats))
    players = itertools.cycle(table.seated.items())
    deadline = trio.current_time() + DEAL_SECONDS
    while "prompt" not in (view := await table.look(*(due := next(players)))):
        if trio.current_time() > deadline:
            table.witness.violate(invariants.NOT_STUCK, "it is full, and nobody has a turn")
            return
        await trio.sleep(0.005)
    turn, legal = view["prompt"]["turn"], view["prompt"]["legal"]
    actions = [random_action(legal, heat.stage.rng) for _ in heat.crowd]
    entries = [partial(table.do, due[0], "act", {"turn": turn, "action": a}) for a in actions]
    results = await heat.release(entries)
    # Whoever repeats the winning action is told that it succeeded, as a retry would be.
    accepted = [actions[index] for index in winners(results)]
    heat.expect(results, actions.count(accepted[0]) if accepted else 1, 409)
    seqs = {results[index].body["seq"] for index in winners(results)}
    heat.require(seqs == {view["seq"] + 1}, f"one turn made {len(seqs)} changes")
    after = await heat.state(table)
    # After a move that ends a hand, a deal follows in its own time.
    if after["table"]["hands"] == view["table"]["hands"]:
        changes = after["seq"] - view["seq"]
        heat.require(changes == 1, f"the table changed {changes} times")
    heat.stage.findings.moves += 1


async def one_table_id(heat: Heat, script: Script) -> None:
    table = DrivenTable(heat.stage, script, heat.regulars[0])
    body = script.creation(table.id, heat.stage.style)
    results = await heat.release(
        [partial(racer.post, script.creation_path, body) for racer in heat.crowd]
    )
    heat.expect(results, 1, 409)
    for index in winners(results)[:1]:
        table.host = heat.crowd[index]
        heat.tables.append(table)
        heat.require((await heat.state(table))["isHost"], "its creator is not its host")


async def one_wallet(heat: Heat, script: Script) -> None:
    """One player tries to bring more chips to several tables than the wallet holds."""
    player = heat.crowd[0]
    before = await chips_held([player])
    amount = before * 3 // 10
    limits = {"minBuyIn": 1, "maxBuyIn": 2 * before}
    tables = [await heat.table(script, **limits) for _ in range(WALLET_TABLES)]
    turns = itertools.cycle(tables)
    results = await heat.release([partial(next(turns).deposit, player, amount) for _ in heat.crowd])
    heat.expect(results, min(len(results), before // amount), 409)
    brought = amount * len(winners(results))
    wallet = await player.get("/api/wallet")
    heat.require(wallet == {"balance": before - brought, "atTables": brought}, f"it holds {wallet}")
    for table in tables:
        await table.terminate()
    check_takings(heat.stage.findings, tables[0].id, before, await chips_held([player]), (0, 0))


async def one_lobby_name(heat: Heat) -> None:
    body = lobby_request(heat.stage.new_name(heat.regulars[0]), SHORTEST_TTL_SECONDS)
    results = await heat.release([partial(racer.post, "/v1/lobbies", body) for racer in heat.crowd])
    heat.expect(results, 1, 400)


AT_ANY_TABLE: tuple[Callable[..., Awaitable[None]], ...] = (
    one_seat,
    the_last_seat,
    one_join_link,
    the_observer_slots,
    invite_against_decline,
    sit_against_leave,
    sit_against_terminate,
    one_turn,
    one_table_id,
)
