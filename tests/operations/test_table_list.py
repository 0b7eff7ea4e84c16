"""The operator's list of tables, and ending one."""

from realtime.players.wallets import STARTING_CHIPS
from tests.support.tables import chip_table, spades_table, waiting_table
from tests.tabletop.kit import join, provision

TABLES = "/api/admin/tables"


async def test_it_pages_through_private_tables_too_newest_first(server, operator):
    host = await server.guest()
    made = [
        await waiting_table(server, host, name=f"Straße {n}", visibility="private")
        for n in range(5)
    ]

    async def found(query):
        page = (await operator.get(f"{TABLES}?{query}")).ok()
        return [row["tableId"] for row in page["tables"]], page["total"]

    assert await found("limit=2&offset=1") == ([made[3].id, made[2].id], 5)
    assert await found("offset=5") == ([], 5)
    assert await found("search=+STRASSE+3+") == ([made[3].id], 1)
    assert await found(f"search={made[0].id[:13].upper()}") == ([made[0].id], 1)
    assert (await operator.get(f"{TABLES}?limit=201")).status == 400


async def test_what_it_shows_does_not_depend_on_the_cards(start_server, autojump_clock):
    shown, dealt = [], []
    for seed in ("one", "other"):
        server = await start_server(admin_token="t", test_mode=True)
        table = await chip_table(server, players=2, deckSeed=seed)
        dealt.append((await table.state(table.users[0]))["places"][0]["cards"])
        shown.append((await server.get(TABLES, headers={"authorization": "Bearer t"})).ok())
    assert dealt[0] != dealt[1]
    assert shown[0] == shown[1] and shown[0]["total"] == 1


async def test_ending_a_table_in_mid_hand_gives_the_chips_back(server, operator):
    table, other = await chip_table(server, players=2), await spades_table(server)
    socket = await table.watch(table.users[0], batch=True)
    assert (await table.state(table.users[0]))["pot"] == 3
    (await operator.post(f"{TABLES}/{table.id}/terminate")).ok()
    assert (await socket.take())[-1]["payload"] == {
        "tableId": table.id,
        "reason": "ended",
        "ending": {"cause": "operator", "by": None},
    }
    await server.restart()
    for user in table.users:
        assert (await user.get("/api/wallet")).ok() == {"balance": STARTING_CHIPS, "atTables": 0}
    assert [row["tableId"] for row in (await operator.get(TABLES)).ok()["tables"]] == [other.id]
    assert (await operator.post(f"{TABLES}/{table.id}/terminate")).status == 404


async def test_it_lists_the_tabletop_lobbies_in_use(server, operator):
    name = await provision(server)
    await join(server, name, "ann", "bob")
    [row] = (await operator.get("/api/admin/lobbies")).ok()["lobbies"]
    assert (row["lobby"], row["sockets"]) == (name, 2)
    assert row["url"] == f"http://localhost/play?lobby={name}"
