"""The relay's protocol, through the real core on a clock that skips every sleep."""

import tracemalloc

import pytest
import trio

from realtime.tabletop import limits
from realtime.tabletop.composing import MAPS
from tests.support.inline import Caller, Refused
from tests.tabletop.kit import join, open_pages, update


def token(id, **fields):
    return {"pieces": {id: {"kind": "token", **fields}}}


def presence(id, connected):
    return {"players": {id: {"connected": connected}}}


def arrival(id):
    return {"players": {id: {"connected": True, "id": id, "tray": {}}}}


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
            "value": arrival("ann") | {name: {} for name in MAPS[1:]},
        }
    ]
    await join(server, "DEN%20", "bob")
    assert await ann.read() == [
        {
            "type": "update",
            "playerId": "Player 2",
            "timestamp": 18 * 10**11,
            "value": arrival("Player 2"),
        }
    ]


async def test_bad_parameters_are_refused_before_the_upgrade(server):
    for query in ("player=ann", "lobby=a/b&player=ann", f"lobby={'a' * 65}&player=ann"):
        assert await refusal(server, query) == (400, "invalid_lobby")
    for player in ("", "seat0", "seat3", "a:b", "a%20b", "a%00", "a" * 65):
        assert await refusal(server, f"lobby=den&player={player}") == (400, "invalid_player")
    assert await refusal(server, "lobby=den&player=a&protocol=x") == (400, "bad_handshake")
    assert server.core.lobbies.in_memory() == []


async def test_a_get_that_asks_for_no_upgrade_is_told_so(server):
    for query, error in (("lobby=den", "invalid_player"), ("lobby=den&player=a", "bad_handshake")):
        answer = await server.get(f"/ws?{query}")
        assert (answer.status, answer.json["error"]) == (400, error)
    assert server.core.lobbies.in_memory() == []


async def test_an_update_reaches_every_other_socket_with_unknown_keys(server, autojump_clock):
    ann, other_tab, bob = await join(server, "den", "ann", "ann", "bob")
    (stranger,) = await join(server, "attic", "cyd")
    patch = token("a", n=2**70, list=[None], deep={"er": 1}) | {"new": {"turn": 1}}
    removal = {"pieces": {"a": {"deep": {"er": None}}}, "new": None}
    ann.socket.send_raw({"type": "connect"})
    ann.write(patch, removal)
    for player, name in ((other_tab, "ann"), (bob, "Player 1")):
        heard = [(message["playerId"], message["value"]) for message in await player.read()]
        assert heard == [(name, patch), (name, removal)]
    assert await ann.read() == await stranger.read() == []
    assert (await ann.settled())["pieces"] == (await bob.settled())["pieces"]
    assert server.core.runtime.metrics.moves == 2


async def test_a_camera_is_forwarded_and_never_written(server, monkeypatch):
    ann, bob = await join(server, "den", "ann", "bob")
    writes = []
    monkeypatch.setattr(server.store, "write", writes.append)
    view = {"p": [0, 1, 2], "t": [0, 0, 0], "seq": 4}
    ann.socket.send_raw({"type": "camera", "playerId": "bob", "timestamp": 7, "value": view})
    assert await bob.read() == [
        {"type": "camera", "playerId": "Player 1", "timestamp": 7, "value": view}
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
        (update({"decks": {"a": {"cards": [0] * 10_001}}}), "10000 cards"),
        ({"type": "move", "n": 1, "value": {}}, "'move'"),
        ({"type": "camera", "value": {"p": "x" * 5000}}, "4096 bytes"),
        (nested(32), "32 deep"),
        (nested(32, b"[", b"]"), "32 deep"),
        (nested(100_000), "JSON"),
    ],
    ids=range(17),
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
    assert (await ann.settled())["cards"] == {}


async def test_a_bad_move_is_refused_with_its_cause(server, autojump_clock):
    (ann,) = await open_pages(server, "den", "ann")
    assert "'juggle'" in await ann.refused("juggle")
    assert "`$.count`" in await ann.refused("draw", "decks/a", count=0)
    for message in ({"type": "move", "value": {}}, update({}), {"type": "ping"}):
        ann.socket.send_raw(message)
    assert await ann.socket.types() == ["error", "error", "pong"]


async def test_presence_lapses_five_seconds_after_the_last_socket(server, autojump_clock):
    ann, other_tab, bob = await join(server, "den", "ann", "ann", "bob")
    await other_tab.socket.close()
    await trio.sleep(60)
    await ann.socket.close()
    await trio.sleep(4.9)
    await ann.connect()
    await trio.sleep(60)
    assert await bob.values() == []
    await ann.socket.close()
    await trio.sleep(4.9)
    assert await bob.values() == []
    await trio.sleep(0.2)
    assert await bob.values() == [presence("Player 1", False)]


async def test_a_player_writes_only_their_own_row_and_not_its_presence(server, autojump_clock):
    ann, bob = await join(server, "den", "ann", "bob")
    ann.write({"players": {"Player 2": {"connected": False}, "ghost": {"connected": True}}})
    ann.write({"players": {"ann": {"connected": False, "name": "Ann"}}})
    ann.write({"players": {"Player 2": None}})
    assert await bob.values() == [{"players": {"Player 1": {"name": "Ann"}}}]
    rows = (await ann.settled())["players"]
    assert {id: row["connected"] for id, row in rows.items()} == {"ann": True, "Player 2": True}


async def test_a_flood_of_keys_is_not_remembered(server, autojump_clock):
    (ann,) = await join(server, "den", "ann")
    for number in range(12):
        keys = {f"{number}.{key}": 1 for key in range(7000)}
        ann.socket.send_raw(update(token(f"a{number}", **keys)))
    tracemalloc.start()
    try:
        await trio.sleep(4)
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert await ann.errors() == ["A thing may have 1000 keys at most. Use an array."] * 12
    assert held < 8 * limits.MIB


def bulk(id, size):
    return token(id, art=["x" * size])


async def test_messages_behind_a_large_one_keep_their_order_and_outlive_the_socket(server):
    ann, bob = await join(server, "den", "ann", "bob")
    patches = [bulk("a", 600_000), token("a", art=1), bulk("b", 200_000), token("c")]
    for patch in patches:
        ann.write(patch)
    ann.socket.connection.close()
    sent = [patches[0], {"pieces": {"a": {"art": 1}}}, *patches[2:]]
    assert await bob.values() == sent


async def test_one_patch_adds_a_mebibyte_at_most(server, autojump_clock):
    (ann,) = await join(server, "den", "ann")
    ann.write({"pieces": bulk("a", 600_000)["pieces"] | bulk("b", 600_000)["pieces"]})
    assert "Split it up" in (await ann.errors())[0]
    assert list((await ann.settled())["pieces"]) == ["a"]


async def test_a_full_table_undoes_growth_and_still_takes_moves(
    server, autojump_clock, monkeypatch
):
    monkeypatch.setattr(limits, "TABLE_BYTES", 9000)
    ann, bob = await join(server, "den", "ann", "bob")
    ann.write(bulk("a", 3500))
    ann.write(bulk("b", 3500))
    assert [message["type"] for message in await ann.read()] == ["error", "update"]
    assert list(ann.state["pieces"]) == ["a"]
    ann.write({"pieces": {"a": None}}, bulk("b", 3500))
    assert list((await bob.settled())["pieces"]) == ["b"]
    monkeypatch.setattr(limits, "TABLE_BYTES", 5000)
    assert await refusal(server, "lobby=den&player=fay") == (429, "limit_reached")
    await join(server, "den", "ann")


async def test_syncs_that_are_asked_for_without_end_are_combined(server, autojump_clock):
    (ann,) = await join(server, "den", "ann")
    ann.write(bulk("a", limits.MIB - 1000))
    await ann.read()
    for _ in range(1000):
        ann.socket.send_raw({"type": "sync"})
    ann.write(token("last"))
    await trio.sleep(1)
    syncs = [message for message in ann.socket.messages if message["type"] == "sync"]
    assert len(syncs) < 20
    assert "last" in syncs[-1]["value"]["pieces"]


async def test_sockets_are_capped_for_a_lobby(server):
    for _ in range(50):
        await server.connect("/ws?lobby=den&player=ann")
    elsewhere = Caller(server, address="192.0.2.1")
    assert await refusal(elsewhere, "lobby=den&player=bob") == (429, "limit_reached")
