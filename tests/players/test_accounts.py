from collections import Counter

import pytest
import trio

from realtime.players import passwords
from tests.players.people import (
    PASSWORD,
    at_once,
    before_slow_work,
    form,
    holdings,
    log_in,
    register,
    signed_in,
    token_of,
)
from tests.support.inline import Caller, User


def statuses(answers):
    return Counter(answer.status for answer in answers)


async def test_without_mail_an_account_works_at_once(server):
    body = form(" Ann\n", email="\ufeff ANN@Example.org\r\n", password="caf\u00e9 noir")
    answer = await server.post("/api/auth/register", body)
    assert (answer.status, set(answer.json)) == (201, {"sessionId", "playerId", "username"})
    await server.restart()
    assert await signed_in(User(server, answer.json))
    login = {"email": " ann@EXAMPLE.org ", "password": "cafe\u0301 noir"}
    session = (await server.post("/api/auth/login", login)).ok()
    assert (session["playerId"], session["username"]) == (answer.json["playerId"], "Ann")


async def test_fifty_people_behind_one_address_get_in(server):
    names = [f"P{number}" for number in range(50)]
    made = await at_once(server.post("/api/auth/register", form(name)) for name in names)
    typos = await at_once(log_in(server, name, "a typing slip") for name in names)
    logins = await at_once(log_in(server, name) for name in names)
    assert statuses(made + typos + logins) == {201: 50, 401: 50, 200: 50}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"email": None}, "email"),
        ({"email": "ann"}, "email"),
        ({"email": "a@example.org, b@example.org"}, "email"),
        ({"email": "a@example.org\r\nBcc: b@example.org"}, "email"),
        ({"email": "=?utf-8?q?b?=@example.org"}, "email"),
        ({"email": "a" * 243 + "@example.org"}, "email"),
        ({"username": " "}, "username"),
        ({"username": "x" * 51}, "username"),
        ({"username": "Sam (Guest)"}, "username"),
        ({"password": "1234567"}, "password"),
        ({"password": "x" * 1025}, "password"),
        ({"password": 12345678}, "password"),
    ],
)
async def test_a_bad_registration_names_its_fault_and_changes_nothing(server, change, cause):
    before = await holdings(server)
    answer = await server.post("/api/auth/register", form("Ann") | change)
    assert (answer.status, list(answer.json)) == (400, ["error", "code"])
    assert cause in answer.json["error"]
    assert await holdings(server) == before


async def test_names_and_addresses_are_taken_once(server):
    await register(server, "Ann")
    await server.restart()
    for body in (
        form("Other", email="ANN@example.org"),
        form("Ann", email="b@example.org"),
        form("An\u200dn", email="b@example.org"),
        form("ann", email="b@example.org"),
        form("\uff21NN", email="b@example.org"),
        form("bot"),
    ):
        assert (await server.post("/api/auth/register", body)).status == 409


@pytest.mark.parametrize("shared", [{"email": "one@example.org"}, {"username": "One"}])
async def test_racing_registrations_give_one_account(server, shared):
    bodies = [form(f"P{number}") | shared for number in range(200)]
    answers = await at_once(server.post("/api/auth/register", body) for body in bodies)
    assert statuses(answers) == {201: 1, 409: 199}
    assert server.core.statistics()["players"] == 1


async def test_registering_with_other_credentials_makes_a_new_player(server):
    ann = await register(server, "Ann")
    bob = await register(ann, "Bob")
    await register(Caller(server, {"x-session-id": "old", "x-player-id": ann.id}), "Cat")
    assert bob.id != ann.id
    assert server.core.statistics()["players"] == 3


async def test_a_wrong_password_and_an_unknown_address_look_the_same(server):
    await register(server, "Ann")
    wrong, unknown = await log_in(server, "Ann", PASSWORD + " "), await log_in(server, "Bob")
    assert wrong.status == 401
    assert wrong == unknown
    for body in ({}, {"email": "ann@example.org"}, {"email": "", "password": PASSWORD}):
        assert (await server.post("/api/auth/login", body)).status == 400


async def test_guesses_are_limited_even_when_sent_at_once(server, autojump_clock):
    await register(server, "Ann")
    guesses = await at_once(log_in(server, "Ann", f"guess {number}") for number in range(40))
    assert statuses(guesses) == {401: 10, 429: 30}
    refused = await log_in(server, "Ann")
    assert refused.status == 429
    assert (await log_in(server, "Ann", address="10.0.0.2")).status == 200
    await trio.sleep(int(refused.headers["Retry-After"]))
    assert (await log_in(server, "Ann")).status == 200


async def test_guesses_are_limited_per_account_and_per_address(server, autojump_clock):
    await register(server, "Ann")
    spread = [await log_in(server, "Ann", "guess", f"10.0.0.{number}") for number in range(31)]
    assert statuses(spread) == {401: 30, 429: 1}
    sprayed = [await log_in(server, f"P{number}") for number in range(101)]
    assert statuses(sprayed) == {401: 100, 429: 1}


async def test_hashing_has_a_bounded_queue(server, autojump_clock, monkeypatch):
    monkeypatch.setattr(passwords, "WAITING_PER_ADDRESS", 3)
    before_slow_work(server, lambda: trio.sleep(1))

    async def attempt(number):
        await trio.sleep(number / 100)
        return await server.post("/api/auth/register", form(f"P{number}"))

    assert statuses(await at_once(map(attempt, range(8)))) == {201: 4, 503: 4}


async def test_a_sign_in_does_not_wait_behind_sign_ups_from_elsewhere(
    server, autojump_clock, nursery
):
    await register(server, "Ann")
    before_slow_work(server, lambda: trio.sleep(1))
    for number in range(50):
        nursery.start_soon(server.post, "/api/auth/register", form(f"P{number}"))
    await trio.sleep(0.5)
    started = trio.current_time()
    assert (await log_in(server, "Ann", address="10.0.0.2")).status == 200
    assert trio.current_time() == started + 1


async def test_without_mail_the_player_is_told_whom_to_ask(server):
    await register(server, "Ann")
    before = await holdings(server)
    answer = await server.post("/api/auth/forgot-password", {"email": "ann@example.org"})
    assert "sends no mail" in answer.ok()["message"]
    assert await holdings(server) == before


async def test_a_seeded_run_repeats(start_server, autojump_clock):
    async def run():
        server = await start_server(seed=7)
        ann = await register(await server.guest(), "Ann")
        return ann.headers, await token_of(ann), list(server.store.items("player"))

    assert await run() == await run()
