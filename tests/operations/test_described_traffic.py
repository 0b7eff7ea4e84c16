"""Real views and messages hold to /openapi.json, and nothing in it is make-believe."""

import json
from pathlib import Path
from random import Random

import trio

from tests.competitions.kit import organise
from tests.operations.described import daring, validator
from tests.support.tables import (
    SEATS,
    TableHandle,
    at_random,
    befriend,
    chip_table,
    sensible,
    spades_table,
    waiting_table,
)
from tests.tabletop.kit import join, open_pages, provision

HEARTS = Path(__file__).parents[2] / "examples" / "hearts.py"
OWN_EVENTS = (
    "HAND_DEALT",
    "HAND_REVEALED",
    "BLIND_NIL_EXCHANGE_PROMPT",
    "HOLE_CARDS",
    "BID_SEALED",
)


async def check_traffic(server):
    """Returns the document, and every distinct message and event that any socket has had."""
    document = (await server.get("/openapi.json")).ok()
    check = validator(document, document["x-sockets"]["/"]["server"])
    messages = [json.loads(raw) for raw in {raw for s in server.sockets for raw in s.raw}]
    for message in messages:
        if message["type"] in OWN_EVENTS:
            # Outside its room, a player's own event also names its table.
            message["payload"].pop("tableId", None)
        assert check.is_valid(message), json.dumps(message)
    updates = [message["payload"] for message in messages if message["type"] == "UPDATE"]
    return document, messages + [event for update in updates for event in update["events"]]


async def watch_from_all_sides(server, table):
    spectator = await server.guest()
    (await table.do(spectator, "join")).ok()
    await table.watch(spectator, views=True)
    await table.watch(table.users[0], views=True)
    for user in table.users:
        await table.watch(user)


def calling(view, rng):
    passive = [a for a in view["prompt"]["legal"] if a["type"] in ("check", "call")]
    return passive[0] if passive else at_random(view, rng)


async def gather(server):
    host, friend, stranger = await server.guests(3)
    sockets = [await user.connect() for user in (host, friend, stranger)]
    await sockets[2].send("JOIN_LOBBY", gameType="all")
    await befriend(host, friend)
    table = await waiting_table(server, host)
    await sockets[0].send("JOIN", tableId=table.id, views=True)
    await sockets[1].send("JOIN", tableId=table.id)
    invite = (await table.do(host, "invite", playerId=friend.id)).ok()
    (await friend.post(f"/api/invites/{invite['inviteId']}/decline")).ok()
    for user, action, body in [
        (stranger, "arrive", {}),
        (stranger, "leave", {}),
        (stranger, "arrive", {}),
        (host, "kick", {"playerId": stranger.id}),
        (friend, "sit", {"seat": "east"}),
        (host, "assign-seat", {"playerId": friend.id, "seat": "south"}),
        (host, "visibility", {"visibility": "private"}),
        (host, "transfer-host", {"playerId": friend.id}),
    ]:
        (await table.do(user, action, **body)).ok()
    for seat in ("east", "west"):
        (await table.do(friend, "add-bot", seat=seat)).ok()
    await sockets[0].send("CHAT", tableId=table.id, text="Hello")
    for type in ("PING", "LEAVE_LOBBY", "NONSENSE"):
        await sockets[0].send(type)
    (await table.do(friend, "terminate")).ok()


async def play_spades(server):
    table = await spades_table(server)
    await table.watch(table.host, batch=True)
    await (await table.watch(table.users[1])).close()
    await watch_from_all_sides(server, table)
    user, view = await table.due()
    act = {"turn": view["prompt"]["turn"], "action": sensible(view, Random(0))}
    await (await user.connect()).send("ACT", tableId=table.id, **act)
    while (due := await table.due()) and due[1]["handNumber"] < 3:
        await table.step(daring)
    await table.play(choose=sensible)
    (await table.do(table.host, "play-again")).ok()


async def play_for_chips(server, game, **settings):
    table = await chip_table(server, game, players=3, id=game, turnTimerEnabled=True, **settings)
    await watch_from_all_sides(server, table)
    await trio.sleep(31)
    for number in range(6):
        await table.play(45, calling)
        await trio.sleep(2.5)
        if number == 0:
            (await table.deposit(table.users[0], 10)).ok()
    (await table.do(table.users[2], "leave")).ok()
    (await table.do(table.users[0], "sit-out")).ok()
    await table.play(45, calling)


async def run_an_evening(server):
    options = {"autoStart": False, "timeBankSec": 5}
    table = await chip_table(server, players=2, id="night", options=options, turnTimerEnabled=True)
    await table.watch(table.host, views=True)
    (await table.do(table.host, "settings", ante=0)).ok()
    for action in ("shuffle-seats", "start", "pause", "resume"):
        (await table.do(table.host, action)).ok()
    await trio.sleep(31)


async def fall_out(server):
    table = await chip_table(server, players=2, id="quarrel")
    await trio.sleep(1)
    gone, _ = await table.due()
    [waiting] = [user for user in table.users if user is not gone]
    await table.watch(waiting, views=True)
    await (await table.watch(gone)).close()
    (await waiting.post("/api/auth/guest-name", {"username": "Heron"})).ok()
    (await table.do(waiting, "call-clock")).ok()
    (await table.do(waiting, "leave", afterHand=True)).ok()
    (await table.do(table.host, "kick", playerId=gone.id)).ok()
    (await table.do(table.host, "terminate")).ok()
    await trio.sleep(62)
    await (await waiting.connect()).send("JOIN", tableId=table.id)


async def compete(server):
    event = await organise(server, "round-robin", "arena", 2)
    one, other = event.users
    await (await one.connect()).send("FOLLOW_COMPETITION", competitionId=event.id)
    (await event.do("start")).ok()
    (await event.do("withdraw", other)).ok()
    event = await organise(server, "league", "arena")
    (await event.do("enter", one)).ok()
    (await event.do("cancel")).ok()
    await befriend(one, other)
    (await other.post("/api/queue", {"gameType": "spades", "partnerId": one.id})).ok()
    (await one.post("/api/queue", {"gameType": "arena"})).ok()
    await trio.sleep(33)


async def test_every_message_is_described_and_every_description_is_met(server, autojump_clock):
    await gather(server)
    await fall_out(server)
    await run_an_evening(server)
    await play_spades(server)
    await play_for_chips(server, "poker")
    await play_for_chips(server, "arena", scoreTarget=50)
    await compete(server)
    server.core.community.board.put_up("Back soon", 60)
    document, messages = await check_traffic(server)
    unmet = []
    for name, schema in document["components"]["schemas"].items():
        # The games' own tests meet each of their events.
        if name.startswith(("Table.", "Server.")):
            [type] = schema["properties"]["type"]["enum"]
            check = validator(document, schema)
            if not any(check.is_valid(m) for m in messages if m["type"] == type):
                unmet.append(name)
    assert not unmet, ", ".join(unmet)
    check = validator(document, document["x-sockets"]["/"]["server"])
    assert not check.is_valid({"type": "CARD_PLAYED", "payload": {"seat": "north"}})


async def test_a_plug_in_games_traffic_is_allowed_for(start_server):
    server = await start_server(game_files=(HEARTS,))
    table = TableHandle("hearts", await server.guest())
    (await table.host.post("/api/tables", {"tableId": table.id, "gameType": "hearts"})).ok()
    await watch_from_all_sides(server, table)
    for seat in SEATS[1:]:
        (await table.do(table.host, "add-bot", seat=seat)).ok()
    await table.play(5, at_random)
    document, messages = await check_traffic(server)
    views = [message["payload"]["view"] for message in messages if "view" in message["payload"]]
    check = validator(document, {"$ref": "#/components/schemas/hearts.view"})
    assert sum(map(check.is_valid, views)) > 10


async def test_the_relays_messages_are_described(server):
    ann, bob = await join(server, await provision(server), "ann", "bob")
    ann.write({"pieces": {"coin": {"kind": "token", "position": [1, 2, 3]}}})
    ann.socket.send_raw({"type": "camera", "value": {"zoom": 2}})
    bob.socket.send_raw({"type": "nonsense"})
    await bob.read()
    document = (await server.get("/openapi.json")).ok()
    check = validator(document, document["x-sockets"]["/ws"]["server"])
    assert {m["type"] for m in bob.socket.messages} == {"sync", "update", "camera", "error"}
    (cyd,) = await open_pages(server, bob.lobby, "cyd")
    await cyd.do("sit", seat=0)
    for message in bob.socket.messages + cyd.socket.messages:
        check.validate(message)
