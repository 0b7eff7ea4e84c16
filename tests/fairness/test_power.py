"""Nobody gains by power over a table with chips, or by leaving it."""

import pytest
import trio

from tests.fairness.kit import OPERATOR, TOKEN, act, chips, exists, heard, hosts_game, passively
from tests.support.tables import chip_table

HOUR = 3600


async def with_150_each_in_the_pot(server, **settings):
    table = await hosts_game(server, **settings)
    await act(table, table.host, "raise", amount=150)
    await act(table, table.users[1], "call")
    return table, table.users[1]


async def test_a_kicked_rival_plays_the_hand_out(server, autojump_clock):
    table, rival = await with_150_each_in_the_pot(server)
    socket = await table.watch(rival, batch=True)
    (await table.do(table.host, "kick", playerId=rival.id)).ok()
    assert await heard(socket) == ["KICK_PENDING"]
    await server.restart()
    assert (await table.state())["table"]["departures"] == [{"seat": 1, "reason": "kicked"}]
    socket = await table.watch(rival, batch=True)
    await act(table, rival, "raise", amount=2)
    await act(table, table.host, "fold")
    assert (await chips(rival), await chips(table.host)) == ((10150, 0), (9800, 50))
    *_, left, told = await socket.take()
    assert (left["payload"]["reason"], told["type"]) == ("kicked", "KICKED_FROM_TABLE")


async def test_a_host_facing_an_all_in_cannot_end_the_hand(server, autojump_clock):
    table, rival = await with_150_each_in_the_pot(server)
    await act(table, rival, "raise", amount=50)
    socket = await table.watch(rival, batch=True)
    assert (await table.do(table.host, "terminate")).ok()["pending"] is True
    assert await heard(socket) == ["TABLE_ENDING"]
    assert (await table.deposit(await server.guest())).json == {"error": "table_ending"}
    assert (await table.do(table.host, "transfer-host", playerId=rival.id)).status == 409
    await trio.sleep(59)
    assert (await table.state(rival))["table"]["ending"] is True
    await trio.sleep(2)
    assert (await chips(rival), await chips(table.host)) == ((10150, 0), (9850, 0))
    by_host = {"cause": "host", "by": {"playerId": table.host.id, "username": table.host.name}}
    assert (await socket.take())[-1]["payload"]["ending"] == by_host
    [denial] = await socket.send("JOIN", tableId=table.id)
    assert denial["payload"]["ending"] == by_host


async def test_a_pending_kick_cuts_a_long_turn_to_a_minute(server, autojump_clock):
    table, rival = await with_150_each_in_the_pot(server, turnTimerEnabled=True, turnTimeSec=9999)
    await table.do(table.host, "kick", playerId=rival.id)
    await trio.sleep(59)
    assert "prompt" in await table.state(rival)
    await trio.sleep(2)
    assert "prompt" in await table.state(table.host)


@pytest.mark.parametrize("control", ["kick", "terminate"])
async def test_in_arena_the_whole_match_is_played_first(server, autojump_clock, control):
    table = await hosts_game(server, "arena", scoreTarget=120)
    rival = table.users[1]
    (await table.do(table.host, control, playerId=rival.id)).ok()

    def rival_wins(view, rng):
        cards = [entry["card"] for entry in view["prompt"]["legal"]]
        ahead = cards[1] if len(cards) > 1 else cards[0]
        return {"type": "bid", "card": ahead if view["mySeat"] else cards[0]}

    for _ in range(6):
        if (await chips(rival))[1]:
            await table.play(26, rival_wins)
            await trio.sleep(2.5)
    assert await chips(rival) == (10050, 0)
    assert await exists(table) == (control == "kick")


async def test_kicking_an_agent_does_not_win_its_stake(server, autojump_clock):
    table = await chip_table(server, "arena", rakePercent=0)
    await table.do(table.host, "add-bot")
    await table.deposit(table.host)
    await trio.sleep(1)
    await table.do(table.host, "kick", playerId="bot:0")
    assert (await table.state())["result"] is None


async def test_the_operators_end_is_immediate(start_server, autojump_clock):
    server = await start_server(admin_token=TOKEN)
    table, rival = await with_150_each_in_the_pot(server)
    socket = await table.watch(rival, batch=True)
    (await server.post(f"/api/admin/tables/{table.id}/terminate", headers=OPERATOR)).ok()
    assert [await chips(user) for user in table.users] == [(10000, 0)] * 2
    assert (await socket.take())[-1]["payload"]["ending"] == {"cause": "operator", "by": None}


async def test_winnings_cannot_be_taken_out_of_play_for_an_hour(server, autojump_clock):
    table, user = await chip_table(server, minBuyIn=20), await server.guest()
    await table.deposit(user, 200)
    await table.do(user, "leave")
    await server.restart()
    await trio.sleep(HOUR - 10)
    assert (await table.deposit(user, 199)).json == {"error": "invalid_amount"}
    limits = (await user.get(f"{table.path}/buy-in")).ok()
    assert limits == {"min": 200, "max": 200, "balance": 10000}
    assert (await table.deposit(await server.guest(), 20)).status == 200
    await trio.sleep(20)
    assert (await table.deposit(user, 20)).status == 200


async def test_the_smallest_buy_in_fits_the_table_and_the_wallet(server, autojump_clock):
    table, rival = await with_150_each_in_the_pot(server, minBuyIn=20)
    await act(table, rival, "fold")
    await table.do(table.host, "leave")
    assert await chips(table.host) == (10150, 0)
    assert (await table.host.get(f"{table.path}/buy-in")).ok()["min"] == 200
    elsewhere = await chip_table(server, id="T2", maxBuyIn=20000)
    (await elsewhere.deposit(table.host, 10100)).ok()
    assert [(await table.deposit(table.host, n)).status for n in (49, 50)] == [400, 200]


async def test_a_dodger_gets_no_free_hands(server, autojump_clock):
    table = await hosts_game(server, rivals=3)
    dodger, hands, blinds = table.users[3], 0, 0
    for _ in range(16):
        view = await table.state(dodger)
        if view["places"][3]["dealtIn"]:
            hands += 1
            blinds += view["places"][3]["bet"] == 2
        await table.do(dodger, "sit-out" if view["bigBlindSeat"] == 2 else "sit-in")
        await table.play(choose=lambda view, rng: {"type": "fold"})
        await trio.sleep(2.5)
    assert hands <= 4 * blinds + 3


async def test_a_newcomer_waits_for_the_blind_or_posts_one(server, autojump_clock):
    table, late = await hosts_game(server, rivals=3), await server.guest()
    await table.deposit(late)
    assert (await table.state(late))["places"][4]["waitingForBlind"] is True
    (await table.do(late, "post-blind")).ok()
    await table.play(choose=lambda view, rng: {"type": "fold"})
    await trio.sleep(2.5)
    assert (await table.state(late))["places"][4]["bet"] == 2


@pytest.mark.parametrize("game", ["poker", "arena"])
async def test_leaving_after_this_hand_pays_what_its_result_shows(server, autojump_clock, game):
    table = await hosts_game(server, game, scoreTarget=5)
    leaver, watcher = table.users[1], await table.watch(table.host, batch=True)
    assert (await table.do(leaver, "leave", afterHand=True)).ok()["pending"] is True
    await table.do(leaver, "stay")
    assert (await table.state())["table"]["departures"] == []
    await table.do(leaver, "leave", afterHand=True)
    await table.play(choose=passively)
    events = [e for m in await watcher.take() for e in m["payload"]["events"]]
    [result] = [event["payload"] for event in events if "stacks" in event["payload"]]
    shown = next(entry["stack"] for entry in result["stacks"] if entry["seat"] == 1)
    assert await chips(leaver) == (9800 + shown, 0)


async def test_a_leaver_never_gets_less_than_the_screen_showed(server, autojump_clock):
    table = await hosts_game(server, "arena", scoreTarget=5)
    await table.play(choose=passively)
    shown = (await table.state())["places"][0]["stack"]
    await trio.sleep(3)
    refusal = await table.do(table.host, "leave", expect=shown)
    assert refusal.status == 409 and str(shown - 50) in refusal.json["error"]
    assert (await table.state())["table"]["onLeaving"] == {"chips": shown - 50, "atStake": 50}


@pytest.mark.parametrize(("ready", "wait"), [(True, 5), (False, 10)])
async def test_the_next_deal_waits_for_a_screen(server, autojump_clock, ready, wait):
    table = await hosts_game(server)
    socket = await table.watch(table.host, views=True, paced=True)
    await act(table, table.host, "fold")
    await trio.sleep(wait - 0.1)
    assert await table.due() is None
    if ready:
        await socket.send("READY", tableId=table.id)
    await trio.sleep(0.2)
    assert await table.due()
