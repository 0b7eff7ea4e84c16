"""Confirming an address and resetting a password, through a real mail server."""

import pytest
import trio

from realtime.runtime.hub import SIGNED_OUT
from realtime.runtime.instants import DAY, HOUR
from tests.players.mailbox import Mailbox
from tests.players.people import (
    at_once,
    bearer,
    before_slow_work,
    form,
    holdings,
    log_in,
    pass_time,
    signed_in,
    stored_bytes,
    token_of,
)
from tests.support.inline import Caller, User

SITE = "https://cards.example"
ANN = {"email": "ann@example.org"}


@pytest.fixture
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture
async def server(start_server, mailbox):
    return await start_server(smtp_url=f"smtp://127.0.0.1:{mailbox.port}", public_url=SITE)


@pytest.fixture
async def ann(server, mailbox):
    assert await verify(server, await sign_up(server, mailbox)) == "success"
    return User(server, (await log_in(server, "Ann")).ok())


async def sign_up(caller, mailbox, **changes):
    (await caller.post("/api/auth/register", form("Ann", **changes))).ok()
    return await mailbox.token()


async def verify(server, token):
    answer = await server.get(f"/api/auth/verify-email?token={token}")
    assert answer.status == 302
    return answer.headers["Location"].removeprefix("/#/verify-email-")


async def forget(server, mailbox):
    (await server.post("/api/auth/forgot-password", ANN)).ok()
    return await mailbox.token()


async def reset(server, token, password="a new password"):
    return await server.post("/api/auth/reset-password", {"token": token, "newPassword": password})


async def test_an_account_waits_for_its_link(server, mailbox):
    answer = await server.post("/api/auth/register", form("Ann"))
    assert (answer.status, set(answer.json)) == (201, {"message", "playerId"})
    [(recipient, link)] = await mailbox.links()
    page, _, token = link.partition("?token=")
    assert (recipient, page) == (ANN["email"], f"{SITE}/api/auth/verify-email")
    assert token.encode() not in stored_bytes(server)

    await server.restart()
    assert (await log_in(server, "Ann")).status == 403
    assert (await log_in(server, "Ann", "wrong password")).status == 401
    for rival in (form("Ann", email="b@example.org"), form("Bob", **ANN)):
        assert (await server.post("/api/auth/register", rival)).status == 409
    outcomes = [await verify(server, tried) for tried in ("", "x", token.upper(), token)]
    assert outcomes == ["error", "error", "success", "success"]
    assert (await log_in(server, "Ann")).ok()["playerId"] == answer.json["playerId"]


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(("wait", "outcome"), [(DAY - 1, "success"), (DAY, "expired")])
async def test_the_link_lasts_a_day(server, mailbox, autojump_clock, wait, outcome, restart):
    token = await sign_up(server, mailbox)
    await pass_time(server, wait, restart)
    assert await verify(server, token) == outcome


@pytest.mark.parametrize("restart", [False, True])
async def test_an_unconfirmed_sign_up_goes_after_a_week(server, mailbox, autojump_clock, restart):
    before = await holdings(server)
    await sign_up(server, mailbox)
    await pass_time(server, 7 * DAY - 1, restart)
    assert (await server.post("/api/auth/register", form("Ann"))).status == 409
    await pass_time(server, 2, restart)
    assert await holdings(server) == before


async def test_a_late_reaper_holds_no_name(server, mailbox):
    first = await sign_up(server, mailbox)
    server.clock.offset += 7 * DAY
    second = await sign_up(server, mailbox)
    assert [await verify(server, token) for token in (first, second)] == ["error", "success"]


@pytest.mark.parametrize("route", ["resend-verification", "forgot-password"])
async def test_a_new_link_replaces_the_last(server, mailbox, route):
    first = await sign_up(server, mailbox)
    (await server.post(f"/api/auth/{route}", {"email": " ANN@example.org"})).ok()
    second = await mailbox.token()
    assert [await verify(server, token) for token in (first, second)] == ["error", "success"]


async def test_a_guest_plays_on_until_its_address_is_confirmed(server, mailbox):
    guest = await server.guest()
    mistyped = await sign_up(guest, mailbox, email="anm@example.org")
    token = await sign_up(guest, mailbox)
    assert (await guest.get("/api/auth/me")).ok()["isGuest"]
    server.core.players.wallets.withdraw(guest.id, 1)
    (await guest.post("/api/auth/logout")).ok()
    assert [await verify(server, tried) for tried in (mistyped, token)] == ["error", "success"]
    assert (await log_in(server, "Ann")).ok()["playerId"] == guest.id
    assert server.core.players.wallets.balance(guest.id) == 9999


async def test_turning_mail_off_strands_nobody(server, mailbox):
    await sign_up(server, mailbox)
    await server.restart(smtp_url=None)
    assert (await log_in(server, "Ann")).status == 200


async def test_a_reset_ends_every_session_link_and_lockout(server, mailbox, ann):
    socket, jwt = await ann.connect(), await token_of(ann)
    await at_once(log_in(server, "Ann", "forgotten") for _ in range(10))
    other = await forget(server, mailbox)
    (await server.post("/api/auth/forgot-password", ANN)).ok()
    [(_, link)] = await mailbox.links()
    token = link.removeprefix(f"{SITE}/#/reset-password?token=")
    assert token.encode() not in stored_bytes(server)
    assert (await reset(server, token, "short")).status == 400

    answers = await at_once(reset(server, token) for _ in range(5))

    assert sorted(answer.status for answer in answers) == [200, 400, 400, 400, 400]
    assert (await reset(server, other, "a third password")).status == 400
    assert socket.close_code == SIGNED_OUT
    assert not await signed_in(ann)
    assert not await signed_in(bearer(server, jwt))
    assert (await log_in(server, "Ann")).status == 401
    assert (await log_in(server, "Ann", "a new password")).status == 200


async def test_a_login_under_way_does_not_outlive_a_reset(server, mailbox, ann):
    tokens = [await forget(server, mailbox)]

    async def reset_once():
        if tokens:
            [answer] = await at_once([reset(Caller(server, address="10.0.0.2"), tokens.pop())])
            answer.ok()

    before_slow_work(server, reset_once)
    assert (await log_in(server, "Ann")).status == 401


@pytest.mark.parametrize("restart", [False, True])
async def test_a_reset_link_lasts_an_hour(server, mailbox, ann, autojump_clock, restart):
    await trio.sleep(8 * DAY)
    before = await holdings(server)
    token = await forget(server, mailbox)
    await pass_time(server, HOUR + 1, restart)
    assert await holdings(server) == before
    assert (await reset(server, token)).status == 400

    token = await forget(server, mailbox)
    await pass_time(server, HOUR - 1, restart)
    server.clock.offset += 1
    assert (await reset(server, token)).status == 400
    server.clock.offset -= 1
    assert (await reset(server, token)).status == 200


@pytest.mark.parametrize("route", ["resend-verification", "forgot-password"])
async def test_an_unknown_address_gets_the_same_answer_and_no_mail(server, mailbox, ann, route):
    known = await server.post(f"/api/auth/{route}", ANN)
    assert len(await mailbox.links()) == (route == "forgot-password")
    assert await server.post(f"/api/auth/{route}", {"email": "bob@example.org"}) == known
    assert await mailbox.links() == []


async def test_mail_is_limited_per_recipient_and_per_address(server, mailbox, ann, autojump_clock):
    await trio.sleep(HOUR)
    callers = [Caller(server, address=f"10.0.0.{number}") for number in range(6)]
    answers = [await caller.post("/api/auth/forgot-password", ANN) for caller in callers]
    assert [answer.status for answer in answers] == [200] * 5 + [429]
    assert len(await mailbox.links()) == 5
    bodies = [{"email": f"p{number}@example.org"} for number in range(151)]
    answers = [await server.post("/api/auth/forgot-password", body) for body in bodies]
    assert [answer.status for answer in answers] == [200] * 150 + [429]


@pytest.mark.logs_errors
async def test_a_refused_mail_is_logged_and_the_next_goes_out(server, mailbox, caplog):
    token = await sign_up(server, mailbox)
    mailbox.SMTP_kwargs["data_size_limit"] = 10
    (await server.post("/api/auth/resend-verification", ANN)).ok()
    assert await mailbox.links() == []
    assert "Could not send mail" in caplog.text
    assert "token=" not in caplog.text
    del mailbox.SMTP_kwargs["data_size_limit"]
    (await server.post("/api/auth/resend-verification", ANN)).ok()
    assert await mailbox.token() != token


@pytest.mark.logs_errors
@pytest.mark.parametrize(
    ("step", "answer", "status"),
    [("MAIL", "530 Sign in", 503), ("RCPT", "451 Later", 503), ("RCPT", "550 Nobody", 400)],
)
async def test_a_sign_up_whose_mail_fails_says_so_and_can_be_tried_again(
    server, mailbox, step, answer, status
):
    before = await holdings(server)
    mailbox.refusals[step] = answer
    refused = await server.post("/api/auth/register", form("Ann"))
    assert (refused.status, "No mail" in refused.json["error"]) == (status, True)
    assert await holdings(server) == before
    mailbox.refusals.clear()
    assert await verify(server, await sign_up(server, mailbox)) == "success"


@pytest.mark.logs_errors
@pytest.mark.parametrize("route", ["resend-verification", "forgot-password"])
async def test_a_broken_mail_server_is_admitted_alike_for_any_address(server, mailbox, route):
    token = await sign_up(server, mailbox)
    mailbox.refusals["MAIL"] = "421 Closing"
    known = await server.post(f"/api/auth/{route}", ANN)
    assert known.status == 503
    assert await server.post(f"/api/auth/{route}", {"email": "bob@example.org"}) == known
    assert await verify(server, token) == "success"


async def test_a_mail_scanner_does_not_spoil_the_link(server, mailbox, autojump_clock):
    token = await sign_up(server, mailbox)
    assert (await server.request("HEAD", f"/api/auth/verify-email?token={token}")).status == 302
    assert (await log_in(server, "Ann")).status == 403
    assert await verify(server, token) == "success"
    await server.restart(down_for=2 * DAY)
    assert await verify(server, token) == "success"
    await trio.sleep(5 * DAY + 1)
    assert await verify(server, token) == "error"
    assert "used_signup_link" not in server.store.counts()


async def test_a_waiting_sign_up_holds_its_name_in_any_letter_case(server, mailbox):
    await sign_up(server, mailbox)
    rival = form("ANN", email="b@example.org")
    assert (await server.post("/api/auth/register", rival)).status == 409


async def test_a_confirmed_guest_plays_on_until_the_account_signs_out(server, mailbox):
    guest = await server.guest()
    socket = await guest.connect()
    assert await verify(server, await sign_up(guest, mailbox)) == "success"
    phone = User(server, (await log_in(server, "Ann")).ok())
    assert (socket.close_code, await signed_in(guest)) == (None, True)
    (await phone.post("/api/auth/logout")).ok()
    assert (socket.close_code, await signed_in(guest)) == (SIGNED_OUT, False)


async def test_an_international_domain_is_sent_in_punycode(server, mailbox):
    (await server.post("/api/auth/register", form("Ann", email="ann@Straße.example"))).ok()
    [(recipient, _)] = await mailbox.links()
    assert recipient == "ann@xn--strae-oqa.example"
