"""The relay's protocol, through the real core on a clock that skips every sleep."""

import json
import tracemalloc

import pytest
import trio

from realtime.tabletop import limits
from tests.support.inline import Caller, Refused
from tests.tabletop.kit import (
    Player,
    claim_patches,
    deck,
    duel,
    join,
    pack,
    piece,
    provision,
    update,
)


def card(id, **fields):
    return {"cards": {id: fields}}


def presence(id, connected):
    return {"players": {id: {"connected": connected}}}


async def refusal(caller, query):
    with pytest.raises(Refused) as refused:
        await caller.connect(f"/ws?{query}")
    return refused.value.answer.status, refused.value.answer.json["error"]


async def test_an_unknown_lobby_starts_empty_and_the_joiner_is_announced(server, autojump_clock):
    (ann,) = await join(server, "den", "ann")
    assert ann.socket.messages == [
        {
            "type": "sync",
            "playerId": "ann",
            "timestamp": 18 * 10**11,
            "value": presence("ann", True),
        }
    ]
    await join(server, "DEN%20", "bob")
    assert await ann.read() == [
        {
            "type": "update",
            "playerId": "bob",
            "timestamp": 18 * 10**11,
            "value": presence("bob", True),
        }
    ]


async def test_bad_parameters_are_refused_before_the_upgrade(server):
    for query in ("player=ann", "lobby=a/b&player=ann", f"lobby={'a' * 65}&player=ann"):
        assert await refusal(server, query) == (400, "invalid_lobby")
    for player in ("", "seat0", "seat3", "a:b", "a%20b", "a%00", "a" * 65):
        assert await refusal(server, f"lobby=den&player={player}") == (400, "invalid_player")
    assert server.core.lobbies.in_memory() == []


async def test_a_get_that_asks_for_no_upgrade_is_told_so(server):
    for query, error in (("lobby=den", "invalid_player"), ("lobby=den&player=a", "bad_handshake")):
        answer = await server.get(f"/ws?{query}")
        assert (answer.status, answer.json["error"]) == (400, error)
    assert server.core.lobbies.in_memory() == []


async def test_an_update_reaches_every_other_socket_with_its_nulls(server, autojump_clock):
    ann, other_tab, bob = await join(server, "den", "ann", "ann", "bob")
    (stranger,) = await join(server, "attic", "cyd")
    patch = {"cards": {"a": {"n": 2**70, "gone": None, "list": [None]}, "b": None}, "new": {}}
    ann.socket.send_raw({"type": "connect"})
    ann.write(patch)
    expected = [{"type": "update", "playerId": "ann", "timestamp": 7, "value": patch}]
    assert await other_tab.read() == await bob.read() == expected
    assert await ann.stored() == ann.state
    assert ann.state["cards"] == {"a": {"n": 2**70, "list": [None]}}
    assert [message["type"] for message in ann.socket.messages].count("update") == 2
    assert await stranger.read() == []
    assert server.core.runtime.metrics.moves == 1


async def test_a_camera_is_forwarded_and_never_written(server, monkeypatch):
    ann, bob = await join(server, "den", "ann", "bob")
    writes = []
    monkeypatch.setattr(server.store, "write", writes.append)
    view = {"p": [0, 1, 2], "t": [0, 0, 0], "seq": 4}
    ann.socket.send_raw({"type": "camera", "playerId": "bob", "timestamp": 7, "value": view})
    assert await bob.read() == [
        {"type": "camera", "playerId": "ann", "timestamp": 7, "value": view}
    ]
    assert await ann.read() == writes == []


def nested(depth, opening=b'{"a":', closing=b"}"):
    return b'{"type":"update","value":{"a":%b1%b}}' % (opening * depth, closing * depth)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (b"{", "JSON"),
        (b'{"type":"update","value":{"a":["\xff"]}}', "JSON"),
        (b'{"type":"update","value":{"a":1e999}}', "JSON"),
        (b"[]", "object"),
        ({"type": "error", "value": "forged"}, "'error'"),
        ({"type": []}, "not a string"),
        ({"type": "update"}, "object"),
        (update([]), "object"),
        (update({"cards": {"a": {}}, "decks": None}), "`decks`"),
        (update({"players": {"bob": 5}}), "row"),
        (update({"cards": {str(n): 1 for n in range(limits.PATCH_KEYS)}}), "10000 keys"),
        ({"type": "camera", "value": {"p": "x" * 5000}}, "4096 bytes"),
        (nested(32), "32 deep"),
        (nested(32, b"[", b"]"), "32 deep"),
        (nested(100_000), "JSON"),
    ],
    ids=range(15),
)
async def test_a_bad_message_gets_an_error_and_changes_nothing(
    server, autojump_clock, message, words
):
    ann, bob = await join(server, "den", "ann", "bob")
    ann.socket.send_raw(message)
    (error,) = await ann.read()
    assert error["type"] == "error"
    assert words in error["value"]
    assert await bob.read() == []
    assert await ann.stored() == bob.state


async def test_presence_lapses_five_seconds_after_the_last_socket(server, autojump_clock):
    ann, other_tab, bob = await join(server, "den", "ann", "ann", "bob")
    await other_tab.socket.close()
    await trio.sleep(60)
    await ann.socket.close()
    await trio.sleep(4.9)
    await ann.connect()
    await trio.sleep(60)
    assert await bob.values() == [presence("ann", True)]
    await ann.socket.close()
    await trio.sleep(4.9)
    assert await bob.values() == []
    await trio.sleep(0.2)
    assert await bob.values() == [presence("ann", False)]


async def test_only_the_server_writes_presence(server, autojump_clock):
    ann, bob = await join(server, "den", "ann", "bob")
    ann.write({"players": {"bob": {"connected": False}, "ghost": {"connected": True}}})
    ann.write({"players": {"ann": {"connected": True, "name": "Ann"}}})
    assert await bob.values() == [{"players": {"ann": {"name": "Ann"}}}]
    ann.write({"players": {"bob": None}})
    expected = {"ann": {"connected": True, "name": "Ann"}, "bob": {"connected": True}}
    assert await ann.stored() == await bob.stored() == {"players": expected}
    assert ann.state == bob.state == {"players": expected}


async def test_a_returning_player_is_told_what_was_deleted(server, autojump_clock):
    ann, bob = await join(server, "den", "ann", "bob")
    hand = {"players": {"bob": {"tray": {"h": {"face": "x"}}}}}
    bob.write({"cards": {"gone": {"x": 1}, "back": {"x": 1, "y": 2}, "kept": {"x": 1}}} | hand)
    await ann.read()
    await ann.socket.close()
    bob.write({"cards": {"gone": None, "back": None}, "players": {"bob": {"tray": {"h": None}}}})
    bob.write(card("back", x=3))
    sync, nulls = await ann.connect()
    assert nulls["value"] == {
        "cards": {"gone": None, "back": {"y": None}},
        "players": {"bob": {"tray": {"h": None}}},
    }
    assert ann.state == sync["value"]
    assert len(await Player(server, "den", "newcomer").connect()) == 1


async def seated_lobby(server):
    red = pack("red", deck(), deck("discard"), pieces=[piece()])
    return await provision(
        server, duel(red=red, placements=[{"kind": "piece", "pack": "red", "piece": 0}])
    )


@pytest.mark.parametrize("order", ["aabb", "abab", "abba"])
async def test_the_first_of_two_claims_takes_the_whole_seat(server, autojump_clock, order):
    ann, bob, watcher = await join(server, await seated_lobby(server), "ann", "bob", "cyd")
    claims = {p.id[0]: (p, list(claim_patches(p.state, 0, p.id))) for p in (ann, bob)}
    claims["b"][1][1]["players"]["bob"]["name"] = "Bob"
    for turn in order:
        player, patches = claims[turn]
        player.write(patches.pop(0))
    for player in (ann, bob, watcher):
        await player.read()
    state = await watcher.stored()
    assert ann.state == bob.state == watcher.state == state
    assert set(state["decks"]) == {"deck:ann:deck", "deck:ann:discard", "deck:seat1:deck"}
    assert list(state["pieces"]) == ["piece:ann:coin-0"]
    assert state["players"]["ann"]["seat"] == 0
    assert state["players"]["bob"] == {"connected": True, "tray": {}, "name": "Bob"}
    await bob.claim(1)
    assert (await watcher.stored())["players"]["bob"]["seat"] == 1


async def test_a_claim_holds_after_a_crash_and_while_its_player_is_away(server, autojump_clock):
    ann, bob = await join(server, await seated_lobby(server), "ann", "bob")
    late = claim_patches(bob.state, 0, "bob")
    await ann.claim(0)
    await server.restart()
    await bob.connect()
    for patch in late:
        bob.write(patch)
    assert not [name for name in (await bob.stored())["decks"] if "bob" in name]


async def test_a_loser_who_never_hears_the_undoing_is_told_on_returning(server, autojump_clock):
    ann, bob = await join(server, await seated_lobby(server), "ann", "bob")
    await ann.claim(0)
    await bob.claim(0)
    await server.restart()
    sync, _ = await bob.connect()
    assert bob.state == sync["value"]


async def test_a_seat_is_free_again_if_its_claim_is_abandoned_or_it_is_reset(
    server, autojump_clock
):
    ann, bob, cyd = await join(server, await seated_lobby(server), "ann", "bob", "cyd")
    placeholder = ann.state["players"]["seat0"]
    ann.write(claim_patches(ann.state, 0, "ann")[0])
    await ann.socket.close()
    await bob.stored()
    await bob.claim(0)
    bob.write({"players": {"seat0": placeholder}})
    await cyd.read()
    await cyd.claim(0)
    rows = (await cyd.stored())["players"]
    assert rows["bob"]["seat"] == rows["cyd"]["seat"] == 0


async def test_crossed_writes_are_settled_for_both_writers(server, autojump_clock):
    ann, bob, watcher = await join(server, "den", "ann", "bob", "cyd")
    ann.write(card("a", x=1))
    bob.write(card("a", x=2))
    assert (await ann.values(), await bob.values()) == ([card("a", x=2)], [card("a", x=1)])
    await trio.sleep(60)
    assert await ann.values() == await bob.values() == [card("a", x=2)]
    assert len(await watcher.read()) == 2


async def test_a_write_that_crosses_the_settling_of_a_long_contest_is_settled_too(
    server, autojump_clock
):
    ann, bob = await join(server, "den", "ann", "bob")
    for value in range(1000):
        ann.write(card("a", x=value))
        bob.write(card("a", x=value))
        await bob.read()
        await trio.sleep(0.3)
        if await ann.socket.take() and ann.socket.messages[-1]["playerId"] == "ann":
            break
    # The stored value is on its way to both, and Bob has not read it yet.
    bob.write(card("a", x="last"))
    assert (await bob.stored())["cards"] == bob.state["cards"] == {"a": {"x": "last"}}


async def test_a_flood_of_keys_is_slowed_and_not_remembered(server, autojump_clock):
    ann, bob = await join(server, "den", "ann", "bob")
    for number in range(12):
        keys = dict.fromkeys(f"{number}.{key}" for key in range(7000))
        ann.socket.send_raw(update(card("a", **keys)))
    tracemalloc.start()
    try:
        await trio.sleep(0.5)
        assert len(bob.socket.raw) < 12
        await trio.sleep(4)
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert len(bob.socket.raw) == 1 + 12
    assert held < 8 * limits.MIB


async def test_writes_that_cannot_have_clashed_are_not_echoed(server, autojump_clock):
    ann, bob = await join(server, "den", "ann", "bob")
    ann.write(card("a", x=1))
    bob.write(card("a", y=1))
    await trio.sleep(6)
    bob.write(card("a", x=2))
    await trio.sleep(60)
    assert await bob.values() == [card("a", x=1)]


def bulk(id, size):
    return card(id, art=["x" * size])


async def test_messages_behind_a_large_one_keep_their_order_and_outlive_the_socket(server):
    ann, bob = await join(server, "den", "ann", "bob")
    patches = [bulk("a", 600_000), card("a", art=1), bulk("b", 200_000), card("c")]
    for patch in patches:
        ann.write(patch)
    ann.socket.connection.close()
    assert await bob.values() == patches


async def test_a_full_table_undoes_growth_and_still_takes_moves(
    server, autojump_clock, monkeypatch
):
    monkeypatch.setattr(limits, "TABLE_BYTES", 5000)
    ann, bob = await join(server, "den", "ann", "bob")
    ann.write(bulk("a", 3500))
    ann.write(bulk("b", 3500))
    assert [message["type"] for message in await ann.read()] == ["error", "update"]
    assert list(ann.state["cards"]) == ["a"]
    ann.write({"cards": {"a": None} | bulk("b", 3500)["cards"]})
    assert list((await bob.stored())["cards"]) == ["b"]
    await join(server, "den", "cyd", "dee")
    assert await refusal(server, "lobby=den&player=fay") == (429, "limit_reached")
    await join(server, "den", "ann")


async def test_asking_for_syncs_without_end_gets_them_at_a_bounded_pace(
    start_server, autojump_clock
):
    server = await start_server(rate_limits=False)
    (ann,) = await join(server, "den", "ann")
    ann.write(bulk("a", limits.MIB))
    for _ in range(40):
        for _ in range(100):
            ann.socket.send_raw({"type": "sync"})
        await trio.sleep(0.1)
    ann.write(card("last"))
    ann.socket.send_raw({"type": "sync"})
    await trio.sleep(2)
    assert 5 <= len(ann.socket.raw) <= 8
    assert "last" in json.loads(ann.socket.raw[-1])["value"]["cards"]


async def test_a_flood_of_bytes_is_slowed_and_then_closed(server, autojump_clock):
    ann, bob = await join(server, "den", "ann", "bob")
    message = json.dumps(update(bulk("a", limits.MIB - 200))).encode()
    for _ in range(12):
        ann.socket.send_raw(message)
    await trio.sleep(0.5)
    assert len(bob.socket.raw) == 1 + 9
    await trio.sleep(3)
    assert (len(bob.socket.raw), ann.socket.close_code) == (1 + 12, None)
    for _ in range(20):
        ann.socket.send_raw(message)
    await trio.sleep(0.1)
    assert ann.socket.close_code == 1013
    assert server.core.lobbies.relay.unread_bytes <= limits.BACKLOG_BYTES


async def test_sockets_are_capped_for_a_lobby_and_for_an_address(server, autojump_clock):
    for lobby in ("den", "attic"):
        sockets = [await server.connect(f"/ws?lobby={lobby}&player=ann") for _ in range(50)]
    elsewhere = Caller(server, address="192.0.2.1")
    assert await refusal(elsewhere, "lobby=den&player=bob") == (429, "limit_reached")
    assert await refusal(server, "lobby=cellar&player=ann") == (429, "limit_reached")
    await sockets[0].close()
    for _ in range(19):
        await (await server.connect("/ws?lobby=cellar&player=ann")).close()
    assert await refusal(server, "lobby=cellar&player=ann") == (429, "rate_limited")
