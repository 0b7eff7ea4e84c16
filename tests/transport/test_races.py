"""Two hundred real connections, each holding back the last byte of its request until the start."""

from collections import Counter

import pytest
import trio

from tests.support.raw import Remote, encode_request, frame
from tests.support.tables import POKER, chip_table, spades_table, waiting_table

RACERS = 200


@pytest.fixture
async def remote(live_server):
    async with live_server(rate_limits=False) as live:
        yield Remote(live.url)


async def race(remote, entries):
    """Each entry is a user, a path and a body. Returns their answers, in order."""
    requests = [encode_request("POST", path, user.headers, body) for user, path, body in entries]
    wires = [await remote.dial() for _ in requests]
    for wire, request in zip(wires, requests, strict=True):
        await wire.send(request[:-1])
    async with trio.open_nursery() as nursery:
        for wire, request in zip(wires, requests, strict=True):
            nursery.start_soon(wire.send, request[-1:])
    answers = [await wire.answer() for wire in wires]
    for wire in wires:
        wire.close()
    return answers


def tally(answers):
    return Counter(answer.status for answer in answers)


async def test_seats_links_and_observer_slots(remote):
    users = await remote.guests(RACERS)

    table = await waiting_table(remote)
    answers = await race(remote, [(u, f"{table.path}/sit", {"seat": "east"}) for u in users])
    assert tally(answers) == {200: 1, 409: RACERS - 1}
    winner = users[[answer.status for answer in answers].index(200)]
    view = await table.state()
    assert (view["seats"]["east"]["playerId"], view["seq"]) == (winner.id, 1)

    table = await waiting_table(remote, visibility="private")
    path, seats = f"/api/tables/join-link/{await table.link()}", ("east", "south", "west")
    answers = await race(remote, [(u, path, {"seat": seats[n % 3]}) for n, u in enumerate(users)])
    assert tally(answers) == {200: 1, 410: RACERS - 1}
    assert (await table.state())["seq"] == 1

    table = await waiting_table(remote)
    link = f"/api/tables/spectator-link/{await table.link('spectator')}"
    ways = (f"{table.path}/arrive", f"{table.path}/join", link)
    answers = await race(remote, [(user, ways[n % 3], {}) for n, user in enumerate(users)])
    assert tally(answers) == {200: 20, 409: RACERS - 20}
    view = await table.state()
    admitted = {user.id for user, a in zip(users, answers, strict=True) if a.status == 200}
    assert ({seen["playerId"] for seen in view["observers"]}, view["seq"]) == (admitted, 20)


async def test_one_turn_over_http(remote):
    table = await spades_table(remote)
    east, before = table.users[1], (await table.state())["seq"]
    answers = await race(
        remote, [(east, f"{table.path}/bid", {"bid": n % 14}) for n in range(RACERS)]
    )
    assert tally(answers) == {200: 1, 409: RACERS - 1}
    view = await table.state()
    winner = [answer.status for answer in answers].index(200)
    assert (view["bids"]["east"], view["seq"]) == (winner % 14, before + 1)


async def test_one_turn_over_sockets(remote):
    table = await spades_table(remote)
    east = table.users[1]
    before = await table.state(east)
    wires = [await remote.socket(east) for _ in range(RACERS)]
    async with trio.open_nursery() as nursery:
        for n, wire in enumerate(wires):
            action = {"type": "bid", "bid": n % 14}
            payload = {"tableId": table.id, "turn": before["prompt"]["turn"], "action": action}
            nursery.start_soon(wire.send, frame({"type": "ACT", "payload": payload}))
    answers = [await wire.message() for wire in wires]
    view = await table.state()
    assert view["seq"] == before["seq"] + 1
    # Those who sent the winning action are its retries.
    for n, answer in enumerate(answers):
        won = n % 14 == view["bids"]["east"]
        assert answer["payload"].get("code", answer["type"]) == ("ACK" if won else "STALE_TURN")
    for wire in wires:
        wire.close()


async def test_a_table_id_a_wallet_and_the_seats_of_a_table(remote):
    users = await remote.guests(100)
    body = {"tableId": "ONE", "gameType": "poker", "settings": POKER}
    assert tally(await race(remote, [(u, "/api/tables", body) for u in users])) == {200: 1, 409: 99}

    deposits = [(user, "/api/deposit", {"tableId": "ONE", "amount": 100}) for user in users]
    assert tally(await race(remote, deposits)) == {200: 6, 409: 94}

    tables = [await chip_table(remote, id=f"W{n}", maxBuyIn=3000) for n in range(20)]
    user = await remote.guest()
    deposits = [(user, "/api/deposit", {"tableId": t.id, "amount": 3000}) for t in tables]
    assert tally(await race(remote, deposits)) == {200: 3, 409: 17}
    assert (await user.get("/api/wallet")).json == {"balance": 1000, "atTables": 9000}
