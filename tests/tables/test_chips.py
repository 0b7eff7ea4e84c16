from random import Random

import pytest
import trio

from tests.support.tables import at_random, chip_table, events_of, types_of


async def wallet(user):
    answer = (await user.get("/api/wallet")).ok()
    return answer["balance"], answer["atTables"]


def unaccounted(server):
    ledger = server.core.players.wallets.ledger()
    tables = server.core.tables.engine.index.by_id.values()
    held = sum(table.game.chips_of(seat) for table in tables for seat in range(len(table.seats)))
    return ledger.issued - ledger.retired - ledger.in_wallets - ledger.rake - held


async def test_a_deposit_sits_down_and_tops_up(server):
    table, user = await chip_table(server), await server.guest()
    assert (await table.deposit(user, 50.0, seat=3)).json == {
        "tableId": "T1",
        "seat": 3,
        "stack": 50,
    }
    assert (await table.deposit(user, 10)).json == {"tableId": "T1", "seat": 3, "stack": 60}
    await server.restart()
    assert await wallet(user) == (9940, 60)
    await table.do(user, "leave")
    assert await wallet(user) == (10000, 0)


async def test_refused_deposits_change_nothing(server):
    table = await chip_table(server, players=1, maxBuyIn=20000, maxPlayers=2)
    hosted = await chip_table(server, id="H", hostedOnly=True)
    private = await chip_table(server, id="P", options={"visibility": "private"})
    user = await server.guest()
    for target, more, status, error in [
        (table, {"tableId": "nothing"}, 404, "table_not_found"),
        *(
            (table, {"amount": bad}, 400, "invalid_amount")
            for bad in (49, 20001, -1, 60.5, "60", True, None, 10**30)
        ),
        *((table, {"seat": bad}, 400, "invalid_seat") for bad in (2, -1, True, "0")),
        (table, {"seat": 0}, 409, "seat_taken"),
        (table, {"amount": 10001}, 409, "insufficient_funds"),
        (hosted, {}, 403, "hosted_only"),
        (private, {}, 403, "forbidden"),
        (private, {"token": await table.link()}, 403, "forbidden"),
    ]:
        answer = await target.deposit(user, **more)
        assert (answer.status, answer.json) == (status, {"error": error}), more
    await table.do(table.host, "add-bot")
    assert (await table.deposit(user)).json == {"error": "table_full"}
    assert (await table.do(user, "sit", seat=1)).status == 409
    assert await wallet(user) == (10000, 0)


async def test_a_link_is_spent_by_the_deposit_that_it_seats(server):
    table = await chip_table(server, options={"visibility": "private"})
    token, (first, second) = await table.link(), await server.guests(2)
    assert (await table.deposit(first, 1, token=token)).status == 400
    assert (await table.deposit(first, token=token)).status == 200
    assert (await table.deposit(second, token=token)).status == 403


async def test_a_retry_with_a_key_deposits_once(server):
    table, user = await chip_table(server), await server.guest()

    async def deposit(amount):
        body = {"tableId": table.id, "amount": amount}
        return await user.post("/api/deposit", body, headers={"Idempotency-Key": "one"})

    first = await deposit(60)
    await server.restart()
    assert (await deposit(60)).json == first.json
    assert (await deposit(70)).status == 409
    assert await wallet(user) == (9940, 60)


async def test_a_refill_counts_the_chips_at_tables(server, autojump_clock):
    table = await chip_table(server, maxBuyIn=10000, rakePercent=0)
    table.users = await server.guests(2)
    for user in table.users:
        await table.deposit(user, 10000)
    assert (await table.users[0].post("/api/wallet/refill")).status == 409

    def all_in(view, rng):
        last = view["prompt"]["legal"][-1]
        return {"type": "raise", "amount": last["max"]} if "max" in last else last

    while all([sum(await wallet(user)) for user in table.users]):
        await trio.sleep(3)
        await table.play(choose=all_in)
    answers = [await user.post("/api/wallet/refill") for user in table.users]
    assert {"balance": 10000, "atTables": 0} in [answer.json for answer in answers]
    assert sorted(answer.status for answer in answers) == [200, 409]
    assert unaccounted(server) == 0


async def test_a_leaver_hears_no_more_and_is_paid_when_the_hand_ends(server, autojump_clock):
    table = await chip_table(server, players=3)
    await trio.sleep(1)
    await table.step(lambda view, rng: {"type": "fold"})
    await trio.sleep(3)
    due, _ = await table.due()
    leaver = next(user for user in table.users if user is not due)
    socket = await table.watch(leaver, batch=True)
    await table.do(leaver, "leave")
    assert (await wallet(leaver))[0] == 9900
    assert (await table.deposit(leaver)).status == 409
    await table.play()
    balance, at_tables = await wallet(leaver)
    assert (9997 <= balance <= 10001, at_tables) == (True, 0)
    assert await socket.types() == ["LEFT"]
    assert unaccounted(server) == 0


@pytest.mark.parametrize("game", ["poker", "arena"])
async def test_a_host_with_only_agents_gets_the_pot_back_at_the_end(server, autojump_clock, game):
    table = await chip_table(server, game)
    await table.deposit(table.host)
    await table.do(table.host, "add-bot")
    await trio.sleep(1)
    assert (await table.state())["pot"] > 0
    await table.do(table.host, "terminate")
    assert (await wallet(table.host), unaccounted(server)) == ((10000, 0), 0)


async def test_hands_start_after_the_pause_and_not_while_sitting_out(server, autojump_clock):
    table = await chip_table(server, players=2)
    await trio.sleep(0.1)
    await table.step(lambda view, rng: {"type": "fold"})
    await trio.sleep(1.9)
    assert await table.due() is None
    await trio.sleep(0.2)
    (await table.do(table.users[0], "sit-out")).ok()
    await table.step(lambda view, rng: {"type": "fold"})
    await trio.sleep(60)
    assert await table.due() is None
    await table.do(table.users[0], "sit-in")
    await trio.sleep(0.1)
    assert await table.due()


async def test_agents_play_only_while_somebody_watches(server, autojump_clock):
    table = await chip_table(server, hostedOnly=True, showHands=True)
    for _ in range(3):
        (await table.do(table.host, "add-bot")).ok()
    hands = server.core.tables.engine.index.by_id[table.id]
    await trio.sleep(100)
    assert hands.hands == 0
    socket = await (await server.guest()).connect(f"/?tableId={table.id}")
    await trio.sleep(1000)
    await socket.close()
    assert hands.hands > 400
    assert "HOLE_CARDS" in types_of(events_of(socket.messages))
    await trio.sleep(5)
    stopped_at = hands.hands
    await trio.sleep(1000)
    assert (hands.hands, unaccounted(server)) == (stopped_at, 0)


async def test_sealed_bids_are_prompted_together_and_kept_open(server, autojump_clock):
    table = await chip_table(server, "arena", 2)
    await trio.sleep(1)
    one, other = table.users
    socket = await table.watch(other, batch=True)
    prompt = (await table.state(other))["prompt"]
    turn = (await table.state(one))["prompt"]["turn"]
    await table.do(one, "act", turn=turn, action={"type": "bid", "card": 13})
    [update] = await socket.take()
    assert "prompt" not in update["payload"] and "13" not in str(update["payload"]["events"])
    assert (await table.state(other))["prompt"] == prompt


@pytest.mark.parametrize("game", ["poker", "arena"])
@pytest.mark.parametrize("seed", range(3))
async def test_chips_are_conserved_whatever_happens(start_server, autojump_clock, game, seed):
    server, rng = await start_server(seed=seed, rate_limits=False), Random(seed)
    table = await chip_table(server, game, 4, turnTimerEnabled=True, maxPlayers=5)
    for _ in range(400):
        user, roll = rng.choice(table.users), rng.random()
        if roll < 0.6:
            await table.step(at_random, rng)
        elif roll < 0.72:
            await table.deposit(user, rng.choice([10, 50, 150]))
        elif roll < 0.82:
            await table.do(user, rng.choice(["leave", "sit-out", "sit-in", "sit-in"]))
        elif roll < 0.86:
            control = rng.choice(["add-bot", "kick"])
            await table.do(table.host, control, playerId=f"bot:{rng.randrange(5)}")
        elif roll < 0.88:
            await server.restart()
        else:
            await trio.sleep(rng.choice([3, 3, 31]))
        assert unaccounted(server) == 0
    assert (await table.state())["table"]["hands"] >= 3
    await table.do(table.host, "terminate")
    assert unaccounted(server) == 0


async def test_an_abandoned_match_does_not_run_for_ever(server, autojump_clock):
    table = await chip_table(server, "arena", 1, scoreTarget=10**9)
    for _ in range(2):
        await table.do(table.host, "add-bot")
    await trio.sleep(1)
    await table.do(table.users[0], "leave")
    server.clock.offset += 3601
    await trio.sleep(100)
    moves = server.core.runtime.metrics.moves
    await trio.sleep(100)
    assert server.core.runtime.metrics.moves == moves > 0


@pytest.mark.parametrize("outage", [0, 5000])
async def test_in_a_hand_only_the_player_who_is_due_can_be_idle(server, autojump_clock, outage):
    table = await chip_table(server, players=2)
    await trio.sleep(1)
    await server.restart(down_for=outage)
    await trio.sleep(3500)
    staller, _ = await table.due()
    await table.do(staller, "sit-in")
    await trio.sleep(101)
    assert await wallet(staller) == (9999, 0)


async def test_a_deeply_nested_amount_is_only_a_bad_amount(server):
    table, user = await chip_table(server), await server.guest()
    for depth in range(800, 1000, 3):
        body = f'{{"tableId":"{table.id}","amount":{"[" * depth}{"]" * depth}}}'.encode()
        answer = await user.post("/api/deposit", body, headers={"Idempotency-Key": "k"})
        assert answer.status == 400
