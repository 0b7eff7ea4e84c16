"""Where Tableside differs on purpose from the Spades server that it is compatible with."""

import pytest
import trio

from tests.support.inline import Caller
from tests.support.tables import (
    SEATS,
    at_random,
    befriend,
    spades_table,
    types_of,
    waiting_table,
)


async def blind_table(server):
    """Second hand, with north and south far enough behind for blind nil. South bids first."""
    table = await spades_table(server)
    await table.play(56)
    assert (await table.state())["blindNilEligible"]
    return table


async def exchange_table(server):
    """South has bid blind nil, and must pass two cards."""
    table = await blind_table(server)
    north, east, south, west = table.users
    for user, bid in [(south, "blind_nil"), (west, 3), (north, 4), (east, 6)]:
        (await table.do(user, "bid", bid=bid)).ok()
    return table, south, (await table.state(south))["myHand"]


async def test_passed_cards_are_shown_only_to_their_sender(server):
    table, south, hand = await exchange_table(server)
    await table.do(south, "blind-nil-exchange", cards=hand[:2])
    shown = [
        (await table.state(user))["blindNilExchange"]["cardsFromBlind"] for user in table.users
    ]
    assert shown == [None, None, hand[:2], None]


async def test_no_blind_nil_after_looking(server):
    table = await blind_table(server)
    north, east, south, _ = table.users
    assert (await table.do(east, "reveal-hand")).status == 400
    assert len((await table.do(north, "reveal-hand")).json["myHand"]) == 13
    for _ in range(2):
        (await table.do(south, "reveal-hand")).ok()
    assert (await table.do(south, "bid", bid="blind_nil")).status == 400


async def test_one_card_cannot_be_passed_twice(server):
    table, south, hand = await exchange_table(server)
    assert (await table.do(south, "blind-nil-exchange", cards=[hand[0], hand[0]])).status == 400


async def test_a_bots_total_stops_at_thirteen(server):
    table = await spades_table(server, humans=2)
    view = (await table.do(table.users[1], "bid", bid=13)).ok()
    assert view["bids"]["west"] == 13


async def test_a_bot_passes_for_a_blind_bidder_who_leaves(server):
    table, south, _ = await exchange_table(server)
    await table.do(south, "leave")
    user, view = await table.due()
    assert (user, view["blindNilExchange"]["step"]) == (table.host, "partner_to_blind")


async def test_a_bot_plays_for_an_absent_player_who_then_resumes(server, autojump_clock):
    table = await spades_table(server)
    east, south = table.users[1:3]
    await (await table.watch(east)).close()
    await trio.sleep(61)
    assert (await table.do(south, "bid", bid=3)).status == 200
    assert "PLAYER_RECONNECTED" in types_of((await table.watch(east)).messages)
    await table.play(2)
    assert (await table.due())[0] is east


async def test_an_invite_is_declined_once_in_a_race(server):
    table, user = await waiting_table(server), await server.guest()
    invite = (await table.do(table.host, "invite", playerId=user.id)).ok()
    statuses = []

    async def decline():
        statuses.append((await user.post(f"/api/invites/{invite['inviteId']}/decline")).status)

    async with trio.open_nursery() as nursery:
        for _ in range(20):
            nursery.start_soon(decline)
    assert sorted(statuses) == [200] + [410] * 19


async def test_an_invite_passes_a_friends_only_policy(server):
    table, user = await waiting_table(server, joinPolicy="friends-only"), await server.guest()
    await table.do(table.host, "invite", playerId=user.id)
    assert (await table.do(user, "sit", seat="east")).status == 200


async def test_a_failed_try_at_a_link_grants_nothing(server):
    table, user = await waiting_table(server, visibility="private"), await server.guest()
    tried = await user.post(f"/api/tables/join-link/{await table.link()}", {"seat": "north"})
    assert (tried.status, (await table.do(user, "sit", seat="east")).status) == (409, 403)


@pytest.mark.parametrize("by_token", [True, False])
async def test_a_used_invite_cannot_be_declined(server, by_token):
    table, user = await waiting_table(server), await server.guest()
    invite = (await table.do(table.host, "invite", playerId=user.id)).ok()
    path = f"/api/tables/join-link/{invite['token']}" if by_token else f"{table.path}/sit"
    (await user.post(path, {"seat": "east"})).ok()
    assert (await user.post(f"/api/invites/{invite['inviteId']}/decline")).status == 410


async def test_leaving_and_terminating_are_announced(server):
    table = await spades_table(server)
    room, leavers = await table.watch(table.users[2]), await table.watch(table.users[1])
    await table.do(table.users[1], "leave")
    assert await room.types() == ["SEAT_VACATED", "BID_PLACED", "TURN_CHANGED"]
    await table.do(table.host, "terminate")
    assert await room.types() == ["TABLE_ENDED", "SEAT_VACATED"]
    assert await leavers.take() == []


async def test_malformed_input_is_a_400(server):
    table = await spades_table(server)
    await table.play(4)
    east = table.users[1]
    for card in (None, "AS", {"suit": "spades"}, {"suit": [], "rank": {}}, [1]):
        assert (await table.do(east, "play", card=card)).status == 400
    assert (await table.do(table.host, "kick", playerId={})).status == 400
    assert (await east.post(f"{table.path}/play", b"\xff{")).status == 400


async def test_a_block_stops_invites_either_way(server):
    one, other = await waiting_table(server), await waiting_table(server)
    await one.host.post(f"/api/players/{other.host.id}/block")
    assert (await one.do(one.host, "invite", playerId=other.host.id)).status == 403
    assert (await other.do(other.host, "invite", playerId=one.host.id)).status == 403


async def test_list_events_say_whether_each_recipient_can_join(server):
    host, friend, stranger = await server.guests(3)
    await befriend(host, friend)
    sockets = [await friend.connect(), await stranger.connect()]
    for socket in sockets:
        await socket.send("JOIN_LOBBY")
    table = await waiting_table(server, host, joinPolicy="friends-only")
    assert [(await socket.take())[0]["payload"]["canJoin"] for socket in sockets] == [True, False]
    for seat in SEATS[1:]:
        await table.do(host, "add-bot", seat=seat)
    last = (await sockets[0].take())[-1]["payload"]
    assert (last["status"], last["canJoin"], last["seatsAvailable"]) == ("playing", False, 0)


async def test_whoever_may_sit_sees_a_waiting_table_with_no_spectating(server):
    table, user = await waiting_table(server, spectating=False), await server.guest()
    assert (await table.state(user))["status"] == "waiting"
    socket = await table.watch(user)
    for seat in SEATS[1:]:
        await table.do(table.host, "add-bot", seat=seat)
    assert await socket.types() == ["SEAT_TAKEN", "SEAT_TAKEN", "GAME_STARTED", "TURN_CHANGED"]
    assert (await user.get(f"{table.path}/state")).status == 403
    closed = await waiting_table(server, spectating=False, joinPolicy="invite-only")
    assert (await user.get(f"{closed.path}/state")).status == 403


async def test_a_kicked_player_hears_of_it_and_then_nothing(server):
    table = await spades_table(server)
    socket = await table.watch(table.users[1])
    await table.do(table.host, "kick", playerId=table.users[1].id)
    await table.play(60)
    assert await socket.types() == ["PLAYER_KICKED", "KICKED_FROM_TABLE"]


async def test_a_move_answers_with_the_whole_view_after_the_bots(server):
    table = await spades_table(server, humans=1)
    await table.due()
    reply = (await table.do(table.host, "bid", bid=3)).ok()
    assert reply == await table.state()
    assert len(reply["currentTrick"]) == 3
    assert {"playerNames", "observers", "isHost", "hostSeat", "validCards"} <= set(reply)
    while reply["handNumber"] == 1 and not reply["gameOver"]:
        reply = (await table.do(table.host, "play", card=reply["validCards"][0])).ok()
    assert reply["handHistory"][0]["lastTrick"]


async def test_a_finished_game_reaches_the_profile(server):
    table = await spades_table(server, humans=2)
    await table.play()
    view = await table.state()
    profile = (await server.get(f"/api/profile/{table.host.id}")).ok()
    won = view["winner"] == "ns"
    assert profile["career"] == {"wins": int(won), "losses": int(not won)}
    [game] = profile["recentGames"]
    assert (game["gameId"], game["won"], game["seat"]) == (view["gameId"], won, "north")
    assert (game["scoreNs"], game["scoreEw"]) == (view["scores"]["ns"], view["scores"]["ew"])


async def test_the_room_reloads_after_bidding_and_after_an_exchange(server):
    table = await blind_table(server)
    room = await table.watch(table.users[1])
    north, east, south, west = table.users
    for user, bid in [(south, "blind_nil"), (west, 3), (north, 4), (east, 6)]:
        await table.do(user, "bid", bid=bid)
    reload = {"type": "TABLE_UPDATED", "payload": {"tableId": table.id}}
    assert (await room.take()).count(reload) == 1
    await table.play(2, at_random)
    assert (await room.take()).count(reload) == 1


async def test_fifty_people_behind_one_address_can_play(server):
    party = Caller(server, address="203.0.113.7")
    answers = [await party.post("/api/auth/guest") for _ in range(50)]
    assert {answer.status for answer in answers} == {201}


async def test_links_last_while_the_table_is_in_use_and_let_one_arrive(server, autojump_clock):
    table = await waiting_table(server, visibility="private", spectating=False)
    token, (linked, invited) = await table.link(), await server.guests(2)
    for seat in ("south", "west"):
        await trio.sleep(3000)
        await table.do(table.host, "add-bot", seat=seat)
    await table.do(table.host, "invite", playerId=invited.id)
    assert (await table.do(invited, "join")).status == 403
    assert (await table.do(invited, "arrive")).status == 200
    other = await waiting_table(server)
    for wrong in (None, "x", await other.link()):
        assert (await table.do(linked, "arrive", token=wrong)).status == 403
    assert (await table.do(linked, "arrive", token=token)).status == 200
    assert (await linked.post(f"/api/tables/join-link/{token}", {"seat": "east"})).status == 200
