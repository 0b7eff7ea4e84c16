"""How long lobbies last, in memory and on disk, and what survives a restart."""

import pytest
import trio

from realtime.tabletop import limits
from sim.invariants.copies import without_tickets
from tests.support.inline import Refused
from tests.tabletop.kit import Player, deck, duel, join, pack, provision

MOVE = {"pieces": {"a": {"kind": "token", "position": [1, 2, 3]}}}
LARGE = {"overlays": {"big": {"id": "big", "art": ["x" * 900_000]}}}


async def status_of_joining(server, lobby):
    try:
        await (await server.connect(f"/ws?lobby={lobby}&player=probe")).close()
    except Refused as refused:
        return refused.answer.status
    return 101


async def scenario_status(server, lobby):
    return (await server.get(f"/v1/lobbies/{lobby}/scenario")).status


def lobby_rows(server):
    counts = server.store.counts()
    return {kind: n for kind, n in counts.items() if n and kind.startswith(("lobby", "log"))}


async def test_a_lobby_expires_then_is_forgotten_and_leaves_nothing(server, autojump_clock):
    lobby = await provision(server, duel(ttlSeconds=7200))
    (ann,) = await join(server, lobby, "ann")
    ann.write(LARGE)
    await ann.socket.close()
    await trio.sleep(7199)
    assert await scenario_status(server, lobby) == 200
    for wait in (2, 3590):
        await trio.sleep(wait)
        answer = await server.get(f"/v1/lobbies/{lobby}/scenario")
        assert (answer.status, answer.json["error"]) == (410, "expired")
        assert await status_of_joining(server, lobby) == 410
        await server.restart()
    await trio.sleep(20)
    assert await scenario_status(server, lobby) == 404
    assert lobby_rows(server) == {}
    assert not any(server.core.lobbies.statistics().values())


async def test_expiry_does_not_wait_for_the_reaper(server):
    lobby = await provision(server)
    server.clock.offset += 3601
    assert await status_of_joining(server, lobby) == await scenario_status(server, lobby) == 410
    assert await provision(server, duel(lobby=lobby)) == lobby


async def test_a_table_outlasts_its_expiry_while_somebody_is_there(server, autojump_clock):
    lobby = await provision(server, duel(ttlSeconds=60))
    (ann,) = await join(server, lobby, "ann")
    await trio.sleep(3 * 3600)
    assert await scenario_status(server, lobby) == 410
    assert (await server.post("/v1/lobbies", duel(lobby=lobby))).json["error"] == "lobby_taken"
    await server.restart(down_for=600)
    await ann.connect()
    await ann.socket.close()
    await trio.sleep(4)
    assert "deck:seat0:deck" in (await ann.connect())[0]["value"]["decks"]
    await ann.socket.close()
    await trio.sleep(6)
    assert await status_of_joining(server, lobby) == 410


async def test_a_name_used_again_inherits_nothing_even_through_a_crash(server, autojump_clock):
    await provision(server, duel(lobby="den", ttlSeconds=60))
    await trio.sleep(50)
    (ann,) = await join(server, "den", "ann")
    ann.write(MOVE)
    await ann.socket.close()
    await trio.sleep(11)
    await provision(server, duel(lobby="den"))
    await server.restart()
    (bob,) = await join(server, "den", "bob")
    assert (bob.state["pieces"], list(bob.state["players"])) == ({}, ["seat0", "seat1", "bob"])


async def test_an_unprovisioned_lobby_lasts_from_the_latest_departure(server, autojump_clock):
    (ann,) = await join(server, "den", "ann")
    ann.write(MOVE)
    assert await scenario_status(server, "den") == 404
    for wait, kept in ((899, True), (899, True), (901, False)):
        await ann.socket.close()
        await trio.sleep(wait)
        assert bool((await ann.connect())[0]["value"]["pieces"]) == kept


async def test_an_idle_table_leaves_memory_and_comes_back(server, autojump_clock):
    lobby = await provision(server)
    assert server.core.lobbies.in_memory() == []
    (ann,) = await join(server, lobby, "ann")
    ann.write(MOVE | LARGE)
    before = without_tickets(await ann.settled())
    (summary,) = server.core.lobbies.in_memory()
    assert (summary.name, summary.sockets) == (lobby, 1)
    await ann.socket.close()
    await trio.sleep(910)
    assert server.core.lobbies.in_memory() == []
    players = [Player(server, lobby, "ann") for _ in range(3)]
    async with trio.open_nursery() as nursery:
        for player in players:
            nursery.start_soon(player.connect)
    assert [without_tickets(await player.settled()) for player in players] == [before] * 3
    assert server.core.lobbies.in_memory() == [summary._replace(sockets=3)]


async def test_idle_tables_make_way_when_memory_is_full(server, autojump_clock, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 100 * limits.KIB)
    await server.restart()
    first, second = await provision(server), await provision(server)
    (ann,) = await join(server, first, "ann")
    ann.write(MOVE)
    assert await status_of_joining(server, second) == 503
    await ann.socket.close()
    await trio.sleep(6)
    assert await status_of_joining(server, second) == 101
    await trio.sleep(6)
    assert (await ann.connect())[0]["value"]["pieces"] == MOVE["pieces"]


@pytest.mark.parametrize("clean", [False, True])
async def test_a_restart_keeps_the_table_and_disconnects_everybody(server, autojump_clock, clean):
    lobby = await provision(server)
    manifest = (await server.get(f"/v1/lobbies/{lobby}/scenario")).body
    ann, bob = await join(server, lobby, "ann", "bob")
    await ann.sit(0)
    await trio.sleep(70)
    assert "log" not in lobby_rows(server)
    ann.write(LARGE)
    ann.write({"pieces": {"a": {"kind": "token", "n": 10**30}}})
    await bob.read()
    for _ in range(2):
        await server.restart(clean=clean)
    bob.state["players"]["Player 1"]["connected"] = False
    sync, *_ = await Player(server, lobby, "bob").connect()
    assert without_tickets(sync["value"]) == without_tickets(bob.state)
    assert (await server.get(f"/v1/lobbies/{lobby}/scenario")).body == manifest
    assert lobby_rows(server)["lobby-blob"] == 2


async def crash_after(server, commits):
    last = server.core.runtime.journal.batch_number + commits
    with trio.move_on_after(1):
        while server.core.runtime.journal.batch_number < last:
            await trio.lowlevel.checkpoint()
    await server.restart()


async def test_a_crash_while_a_large_lobby_is_written_leaves_no_trace(server, nursery):
    body = duel(red=pack("red", deck(codes="a" * 400, back="x" * 8000)), lobby="den")
    nursery.start_soon(server.post, "/v1/lobbies", body)
    await crash_after(server, 4)
    assert lobby_rows(server) == {}
    assert await provision(server, body) == "den"


@pytest.mark.parametrize("commits", range(2, 14, 2))
async def test_moves_made_during_a_large_snapshot_survive_a_crash(server, nursery, commits):
    ann, bob = await join(server, "den", "ann", "bob")
    ann.write(LARGE)
    await bob.read()
    nursery.start_soon(server.core.lobbies.checkpoint)
    for number in range(commits):
        ann.write({"pieces": {str(number): {"kind": "token"}}})
        await server.core.runtime.journal.committed()
    await server.restart()
    await bob.read()
    assert len(bob.state["pieces"]) == commits
    (newcomer,) = await join(server, "den", "cyd")
    assert (newcomer.state["pieces"], newcomer.state["overlays"]) == (
        bob.state["pieces"],
        LARGE["overlays"],
    )
    assert lobby_rows(server)["lobby-blob"] == 1
