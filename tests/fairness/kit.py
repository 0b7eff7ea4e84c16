"""What the tests of fair play share. They see the server only through its API."""

import trio

from tests.support.tables import chip_table, events_of, types_of

TOKEN = "an-operator-token-for-tests"
OPERATOR = {"authorization": f"Bearer {TOKEN}"}


async def chips(user):
    """In the wallet and at tables."""
    wallet = (await user.get("/api/wallet")).ok()
    return wallet["balance"], wallet["atTables"]


async def profile(user):
    return (await user.get(f"/api/profile/{user.id}")).ok()


async def standing(user):
    """Wins, losses, and the reasons of the games that did not count."""
    shown = await profile(user)
    reasons = [game["reason"] for game in shown.get("unscoredGames", [])]
    return shown["career"]["wins"], shown["career"]["losses"], reasons


async def exists(table):
    return (await table.host.get(f"{table.path}/state")).status != 404


async def heard(socket):
    return types_of(events_of(await socket.take()))


async def hosts_game(server, game="poker", rivals=1, **settings):
    """A first hand under way, with the host in seat 0. Everybody has brought 200."""
    table = await chip_table(server, game, rakePercent=0, **settings)
    table.users = [table.host, *await server.guests(rivals)]
    for user in table.users:
        (await table.deposit(user, 200)).ok()
        (await table.do(user, "sit-out")).ok()
    async with trio.open_nursery() as nursery:
        for user in table.users:
            nursery.start_soon(table.do, user, "sit-in")
    await trio.sleep(0.5)
    view = await table.state()
    assert [place["dealtIn"] for place in view["places"] if place] == [True] * len(table.users)
    return table


async def act(table, user, type, **more):
    turn = (await table.state(user))["prompt"]["turn"]
    return (await table.do(user, "act", turn=turn, action={"type": type, **more})).ok()


def passively(view, rng):
    """Checks and calls; in arena, bids by seat, so that the bids differ."""
    legal = view["prompt"]["legal"]
    return legal[1] if view["gameType"] == "poker" else legal[-view["mySeat"] % len(legal)]
