"""Changing a password or an email address."""

import pytest
import trio

from realtime.players.digest import digest, token_digest
from realtime.runtime.clock import SimulatedClock
from realtime.runtime.hub import SIGNED_OUT
from realtime.runtime.instants import DAY, HOUR
from realtime.runtime.records import Records
from tests.players.mailbox import Mailbox
from tests.players.people import (
    PASSWORD,
    at_once,
    bearer,
    before_slow_work,
    log_in,
    register,
    signed_in,
    token_of,
)
from tests.support.inline import User

NEW = "battery staple"


def change_password(user, password=PASSWORD, new=NEW):
    return user.post("/api/auth/change-password", {"password": password, "newPassword": new})


def change_email(user, email="new@example.org", password=PASSWORD):
    return user.post("/api/auth/change-email", {"password": password, "email": email})


async def addresses(user):
    account = (await user.get("/api/auth/me/account")).ok()
    return account["email"], account["unconfirmedEmail"]


async def confirm(server, token, method="GET"):
    answer = await server.request(method, f"/api/auth/confirm-email?token={token}")
    return answer.headers["Location"].removeprefix("/#/new-email-")


@pytest.fixture
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture
async def ann(server, mailbox):
    """Her server has since been given a mail server."""
    ann = await register(server, "Ann")
    await register(server, "Bob")
    url = f"smtp://127.0.0.1:{mailbox.port}"
    await server.restart(smtp_url=url, public_url="https://cards.example")
    return ann


@pytest.mark.parametrize(
    ("change", "new_login"), [(change_password, ("Ann", NEW)), (change_email, ("New", PASSWORD))]
)
async def test_a_change_ends_the_old_login_other_sessions_and_reset_links(
    server, change, new_login
):
    here = await register(server, "Ann")
    there = User(server, (await log_in(server, "Ann")).ok())
    token, socket, own_socket = await token_of(there), await there.connect(), await here.connect()
    reset = server.core.players.resets.issue(server.core.players.find(here.id))
    (await change(here)).ok()
    assert (socket.close_code, own_socket.close_code) == (SIGNED_OUT, None)
    await server.restart()
    assert await signed_in(here)
    assert not await signed_in(there) and not await signed_in(bearer(server, token))
    assert (await log_in(server, "Ann")).status == 401
    assert (await log_in(server, *new_login)).ok()["playerId"] == here.id
    late = await server.post("/api/auth/reset-password", {"token": reset, "newPassword": NEW})
    assert late.json["code"] == "INVALID_TOKEN"


async def test_a_refused_change_changes_nothing(server):
    ann, guest = await register(server, "Ann"), await server.guest()
    await register(server, "Bob")
    other = User(server, (await log_in(server, "Ann")).ok())
    bot = bearer(server, (await ann.post("/api/auth/keys", {"name": "Robo"})).ok()["key"])
    for call, status, code in [
        (change_password(ann, "wrong"), 403, "WRONG_PASSWORD"),
        (change_password(ann, ""), 403, "PASSWORD_NEEDED"),
        (change_password(ann, new="short"), 400, "INVALID_PASSWORD"),
        (change_password(guest), 409, "NO_ACCOUNT"),
        (change_password(bot), 403, "NOT_FOR_BOTS"),
        (change_email(ann, "bob@example.org", "wrong"), 403, "WRONG_PASSWORD"),
        (change_email(ann, "no address"), 400, "INVALID_EMAIL"),
        (change_email(ann, "\ufeff BOB@example.org\r\n"), 409, "EMAIL_TAKEN"),
        (change_email(ann, "Ann@example.org"), 409, "SAME_EMAIL"),
    ]:
        answer = await call
        assert (answer.status, answer.json["code"]) == (status, code)
    assert await signed_in(other) and (await log_in(server, "Ann")).status == 200


async def test_a_stolen_session_gets_no_more_guesses_than_a_sign_in(server):
    ann = await register(server, "Ann")
    answers = [await change_password(ann, f"guess {n}") for n in range(10)]
    assert {answer.status for answer in answers} == {403}
    assert (await change_email(ann)).status == 429
    assert (await ann.request("DELETE", "/api/auth/me", {"password": PASSWORD})).status == 429


async def test_of_changes_made_at_once_one_wins(server, autojump_clock):
    ann, bob = await register(server, "Ann"), await register(server, "Bob")
    before_slow_work(server, lambda: trio.sleep(1))
    answers = await at_once([change_email(ann), change_email(bob)])
    assert sorted(answer.status for answer in answers) == [200, 409]
    answers = await at_once([change_password(ann), change_password(ann, new="another one")])
    assert sorted(answer.status for answer in answers) == [200, 409]


async def test_a_change_under_way_does_not_bring_a_deleted_account_back(server, autojump_clock):
    ann = await register(server, "Ann")
    before_slow_work(server, lambda: trio.sleep(1))

    async def delete_during_the_second_hash():
        await trio.sleep(1.5)
        return await ann.delete("/api/auth/me")

    answers = await at_once([change_password(ann), delete_during_the_second_hash()])
    assert [answer.status for answer in answers] == [200, 401]
    assert not list(server.store.items("player"))


async def test_with_mail_a_new_address_counts_once_its_link_is_opened(server, mailbox, ann):
    (await change_email(ann, " New@Example.org ")).ok()
    [(recipient, link)] = await mailbox.links()
    assert recipient == "new@example.org"
    token = link.removeprefix("https://cards.example/api/auth/confirm-email?token=")
    assert await confirm(server, token[:-1]) == await confirm(server, ann.id) == "error"
    assert await confirm(server, token, "HEAD") == "success"
    await server.restart()
    assert await addresses(ann) == ("ann@example.org", "new@example.org")
    assert (await log_in(server, "New")).status == 401
    assert await confirm(server, token) == await confirm(server, token) == "success"
    assert await addresses(ann) == ("new@example.org", None)
    assert [(await log_in(server, name)).status for name in ("Ann", "New")] == [401, 200]


async def test_a_link_to_a_new_address_can_lapse(server, mailbox, ann):
    async def link_for(user, password=PASSWORD):
        (await change_email(user, password=password)).ok()
        return await mailbox.token()

    replaced, outlived = await link_for(ann), await link_for(ann)
    assert await confirm(server, replaced) == "error"
    server.clock = SimulatedClock(server.clock.now() + DAY)
    await server.restart()
    assert await confirm(server, outlived) == "error"

    called_off = await link_for(ann)
    (await change_password(ann)).ok()
    assert await confirm(server, called_off) == "error"

    bob = User(server, (await log_in(server, "Bob")).ok())
    overtaken, bobs = await link_for(ann, NEW), await link_for(bob)
    assert [await confirm(server, token) for token in (bobs, overtaken)] == ["success", "error"]
    assert (await addresses(ann))[0] == "ann@example.org"


async def test_a_mail_that_fails_changes_nothing(server, mailbox, ann):
    other = User(server, (await log_in(server, "Ann")).ok())
    mailbox.refusals["RCPT"] = "550 No such user"
    assert (await change_email(ann)).json["code"] == "INVALID_EMAIL"
    assert await addresses(other) == ("ann@example.org", None)


async def test_a_reset_link_of_format_1_still_works(server):
    ann = await register(server, "Ann")
    account, token = server.core.players.find(ann.id).account, "a-token"
    stored = {
        "email": account.email,
        "password_digest": digest(account.password_hash),
        "expires": server.clock.now() + HOUR,
    }
    Records(server.core.runtime.journal, "password_reset", dict).put(token_digest(token), stored)
    (await server.post("/api/auth/reset-password", {"token": token, "newPassword": NEW})).ok()
    assert (await log_in(server, "Ann", NEW)).status == 200
