"""Who won what, cards shown after a hand, and a guest's move to another device."""

import csv
import io
from random import Random

import pytest
import trio

from realtime.table import ledger as ledger_rules
from realtime.table.ledger import fewest_payments
from tests.fairness.kit import act, chips, hosts_game, profile
from tests.support.inline import User
from tests.support.tables import at_random, chip_table, spades_table


async def ledger(table, user=None):
    return (await (user or table.host).get(f"{table.path}/ledger")).ok()


@pytest.mark.parametrize("game", ["poker", "arena"])
async def test_the_nets_sum_to_minus_the_rake_whatever_happens(server, autojump_clock, game):
    table, rng = await chip_table(server, game, 3, turnTimerEnabled=True, scoreTarget=9), Random(1)
    for _ in range(250):
        user, roll = rng.choice(table.users), rng.random()
        if roll < 0.6:
            await table.step(at_random, rng)
        elif roll < 0.75:
            await table.deposit(user, rng.choice([10, 50, 200]))
        elif roll < 0.8:
            await table.do(user, "leave")
        elif roll < 0.84:
            await table.do(table.host, rng.choice(["add-bot", "kick"]), playerId="bot:3")
        elif roll < 0.86:
            await server.restart()
        else:
            await trio.sleep(3)
        shown = await ledger(table)
        assert sum(row["net"] for row in shown["rows"]) == -shown["rake"]
    await table.do(table.host, "terminate")
    await trio.sleep(3 * 3600)
    shown = await ledger(table)
    assert shown["rake"] > 0 and len(shown["timeline"]) > 2
    for user in table.users:
        [row] = [row for row in shown["rows"] if row["playerId"] == user.id]
        assert (await chips(user), row["stack"]) == ((10000 + row["net"], 0), 0)
        paid = {"from": -1, "to": 1}.items()
        flows = [
            k * p["amount"]
            for p in shown["payments"]
            for end, k in paid
            if p[end]["playerId"] == user.id
        ]
        assert sum(flows) == row["net"]
        [session] = (await profile(user))["sessions"]
        assert (session["net"], session["hands"]) == (row["net"], row["hands"])


def test_the_fewest_payments_pair_people_off():
    # Paying the largest debt to the largest winner first would take five.
    nets = {"a": -7, "b": -5, "c": -4, "d": 9, "e": 4, "f": 3}
    payments = fewest_payments(nets)
    assert len(payments) == 4
    for payer, payee, amount in payments:
        nets[payer] += amount
        nets[payee] -= amount
    assert not any(nets.values())


async def test_the_oldest_rows_are_merged(server, monkeypatch):
    monkeypatch.setattr(ledger_rules, "MAX_ACCOUNTS", 3)
    table = await chip_table(server)
    for user in await server.guests(6):
        await table.deposit(user)
        await table.do(user, "leave")
    rows = (await ledger(table))["rows"]
    assert sorted(row["boughtIn"] for row in rows) == [100, 100, 400]


async def test_an_agent_gets_no_seat_without_chips(server, monkeypatch):
    monkeypatch.setattr(ledger_rules, "MAX_BROUGHT", 120)
    table = await chip_table(server, players=1)
    assert (await table.do(table.host, "add-bot")).status == 409


@pytest.mark.parametrize("value", [None, True, [], {}, 1.5, -1, 2**70, "x"])
async def test_a_strange_value_is_refused(server, value):
    table = await chip_table(server, players=1)
    assert (await table.do(table.host, "settings", ante=value)).status == 400
    assert (await table.do(table.host, "swap-seats", seats=[0, value])).status == 400


async def test_the_csv_is_safe_in_a_spreadsheet_and_private(server):
    table = await chip_table(server, options={"visibility": "private", "autoStart": False})
    names = ["=1+1", '@x,"y"', "a;-2", "Zoë"]
    for name in names:
        await table.deposit(await server.guest(name), token=await table.link())
    answer = await table.host.get(f"{table.path}/ledger.csv")
    rows = list(csv.DictReader(io.StringIO(answer.body.decode("utf-8-sig"))))
    assert [row["username"] for row in rows] == ["'=1+1", '\'@x,"y"', "a;'-2", "Zoë"]
    assert (rows[0]["boughtIn"], rows[0]["net"]) == ("100", "0")
    assert (await (await server.guest()).get(f"{table.path}/ledger.csv")).status == 403
    spades = await spades_table(server)
    assert (await spades.host.get(f"{spades.path}/ledger")).status == 409


async def test_a_tables_own_chips_touch_no_wallet(server, autojump_clock):
    with pytest.raises(AssertionError, match="private"):
        await chip_table(server, options={"chips": "table"})
    options = {"chips": "table", "visibility": "private"}
    table, user = await chip_table(server, options=options, maxBuyIn=10**6), await server.guest()
    before = server.core.players.wallets.ledger()
    (await table.deposit(table.host, 10**6)).ok()
    (await table.deposit(user, 10**6, token=await table.link())).ok()
    assert (await table.do(table.host, "visibility", visibility="public")).status == 409
    await trio.sleep(1)
    await act(table, table.host, "fold")
    assert await chips(user) == (10000, 0)
    await table.do(table.host, "terminate")
    assert [row["net"] for row in (await ledger(table, user))["rows"]] == [1, -1]
    assert server.core.players.wallets.ledger() == before


async def test_a_player_shows_one_card_after_the_hand(server, autojump_clock):
    table = await hosts_game(server)
    view = await table.state()
    first, second = view["places"][0]["cards"]
    assert view["myHandName"] == ("pair" if first[0] == second[0] else "high card")
    assert (await table.do(table.host, "show", cards=[first])).status == 409
    await act(table, table.host, "fold")
    rivals = (await table.state(table.users[1]))["places"][1]["cards"]
    assert (await table.do(table.host, "show", cards=rivals[:1])).status == 400
    await trio.sleep(1.5)
    (await table.do(table.host, "show", cards=[first])).ok()
    await trio.sleep(1.5)
    seen = await table.state(table.users[1])
    assert (seen["places"][0]["showing"], seen["places"][0]["cards"]) == ([first], None)
    assert f"'{second}'" not in str(seen)


async def test_a_guest_moves_to_another_device_with_seat_and_chips(server, autojump_clock):
    table = await hosts_game(server)
    old, socket = table.host, await table.watch(table.host)
    stale = (await old.post("/api/auth/device-link")).ok()["token"]
    expired = (await old.post("/api/auth/device-link")).ok()["token"]
    assert (await server.post(f"/api/auth/device-link/{stale}")).status == 410
    await trio.sleep(301)
    assert (await server.post(f"/api/auth/device-link/{expired}")).status == 410
    fresh = (await old.post("/api/auth/device-link")).ok()["token"]
    new = User(server, (await server.post(f"/api/auth/device-link/{fresh}")).ok())
    await server.restart()
    assert (await server.post(f"/api/auth/device-link/{fresh}")).status == 410
    assert (socket.close_code, (await old.get("/api/wallet")).status) == (4001, 401)
    assert await chips(new) == (9800, 200)
    await act(table, new, "call")
