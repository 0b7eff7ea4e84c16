"""Creating a table and buying in, by our own routes."""

import pytest

from tests.support.tables import POKER, TableHandle, chip_table, waiting_table

KEY = {"Idempotency-Key": "k"}


async def test_any_game_is_created_and_a_retry_gets_the_same_table(server):
    host = await server.guest()
    first, again = [await host.post("/api/games/Spades/tables", {}, headers=KEY) for _ in range(2)]
    assert (first.status, first.json["gameType"], again.json) == (201, "spades", first.json)
    assert (await TableHandle(first.json["tableId"], host).state())["mySeat"] == "north"
    body = {"tableId": "friday", "settings": POKER}
    assert (await host.post("/api/games/poker/tables", body)).ok()["tableId"] == "friday"
    assert (await host.post("/api/games/poker/tables", body)).json["code"] == "TABLE_EXISTS"


@pytest.mark.parametrize(
    ("game", "body", "code", "cause"),
    [
        ("snap", {}, "UNKNOWN_GAME", "spades"),
        ("spades", {"turnTimeSec": 30}, "INVALID_BODY", "turnTimeSec"),
        ("spades", {"tableId": "a/b"}, "VALIDATION_FAILED", "tableId"),
        ("poker", {"settings": POKER | {"bigBlind": "two"}}, "VALIDATION_FAILED", "bigBlind"),
    ],
)
async def test_a_refused_table_names_its_cause(server, game, body, code, cause):
    host = await server.guest()
    error = (await host.post(f"/api/games/{game}/tables", body)).json
    assert error["code"] == code and cause in error["error"]
    assert (await host.get("/api/player/tables")).ok() == {"tables": []}


async def test_a_buy_in_is_made_once_even_if_the_table_has_ended(server):
    table, user = await chip_table(server), await server.guest()
    first = (await user.post(f"{table.path}/buy-in", {"amount": 60}, headers=KEY)).ok()
    assert first == {"tableId": table.id, "seat": 0, "stack": 60}
    assert (await table.do(user, "buy-in", amount=500)).json["code"] == "INVALID_AMOUNT"
    (await table.do(table.host, "terminate")).ok()
    assert (await user.post(f"{table.path}/buy-in", {"amount": 60}, headers=KEY)).json == first
    assert (await user.get("/api/wallet")).ok() == {"balance": 10_000, "atTables": 0}
    refused = await (await waiting_table(server)).do(user, "buy-in", amount=60)
    assert refused.json["code"] == "NOT_PLAYED_FOR_CHIPS"


async def test_a_table_with_its_own_bank_touches_no_wallet(server):
    table, user = await chip_table(server), await server.guest()
    server.core.tables.engine.index.get(table.id).bank = "own"
    for action, body in (("buy-in", {"amount": 60}), ("leave", {})):
        (await table.do(user, action, **body)).ok()
        assert (await user.get("/api/wallet")).ok() == {"balance": 10_000, "atTables": 0}
