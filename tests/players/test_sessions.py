import pytest

from realtime.players.notices import SignedOutOfTables
from realtime.runtime.hub import SIGNED_OUT
from realtime.runtime.instants import DAY
from tests.players.people import (
    PASSWORD,
    bearer,
    holdings,
    log_in,
    pass_time,
    register,
    signed_in,
    stored_bytes,
    token_of,
)
from tests.support.inline import Caller, Refused, User


async def test_both_headers_must_belong_together(server):
    ann, bob = await server.guests(2)
    for headers in (
        {},
        {"x-session-id": ann.session_id},
        {"x-player-id": ann.id},
        {"x-session-id": ann.session_id, "x-player-id": bob.id},
        {"x-session-id": ann.id, "x-player-id": ann.id},
        {"x-session-id": "\xff", "x-player-id": ""},
    ):
        assert not await signed_in(Caller(server, headers))
    pasted = {name: f" {value.upper()} " for name, value in ann.headers.items()}
    assert await signed_in(Caller(server, pasted | {"Authorization": "Basic eDp5"}))


async def test_a_socket_needs_only_the_session_id(server):
    ann = await server.guest()
    await server.connect(f"/?sessionId={ann.session_id}")
    await Caller(server, {"x-session-id": ann.session_id}).connect()
    assert len(server.core.runtime.hub.clients_of(ann.id)) == 2
    for target in ("/", f"/?sessionId={ann.id}", "/?token=x"):
        with pytest.raises(Refused) as refused:
            await server.connect(target)
        assert refused.value.answer.status == 401


@pytest.mark.parametrize("restart", [False, True])
async def test_a_sign_in_lasts_seven_days_however_it_is_used(server, autojump_clock, restart):
    (await (await register(server, "Ann")).post("/api/auth/logout")).ok()
    before = await holdings(server)
    ann = User(server, (await log_in(server, "Ann")).ok())
    await pass_time(server, 7 * DAY - 1, restart)
    assert await signed_in(ann)
    socket = await ann.connect()
    await pass_time(server, 2, restart)
    assert await holdings(server) == before
    assert not await signed_in(ann)
    assert restart or socket.close_code == SIGNED_OUT


async def test_a_late_reaper_revives_nothing(server):
    ann, guest = await register(server, "Ann"), await server.guest()
    server.clock.offset += 30 * DAY
    assert not await signed_in(ann)
    assert not await signed_in(guest)


async def test_logging_out_ends_that_session_alone(server):
    phone = await register(server, "Ann")
    laptop = User(server, (await log_in(server, "Ann")).ok())
    sockets = [await phone.connect(), await laptop.connect()]
    heard = []
    server.core.players.notices.listeners.append(heard.append)

    for _ in range(2):
        answer = await server.post("/api/auth/logout", headers={"x-session-id": phone.session_id})
        assert (answer.status, list(answer.json)) == (200, ["message"])

    assert heard == [SignedOutOfTables(phone.id)]
    assert [socket.close_code for socket in sockets] == [SIGNED_OUT, None]
    await server.restart()
    assert (await signed_in(phone), await signed_in(laptop)) == (False, True)


@pytest.mark.parametrize("headers", [{}, {"x-session-id": "x"}, {"Authorization": "Bearer x"}])
async def test_logging_out_always_succeeds(server, headers):
    assert (await server.post("/api/auth/logout", headers=headers)).status == 200


async def test_the_33rd_session_ends_the_oldest(server):
    first = await register(server, "Ann")
    socket = await first.connect()
    later = [User(server, (await log_in(server, "Ann")).ok()) for _ in range(31)]
    assert await signed_in(first)
    (await log_in(server, "Ann")).ok()
    assert not await signed_in(first)
    assert socket.close_code == SIGNED_OUT
    assert await signed_in(later[0])


async def test_no_secret_is_stored(server):
    ann = await register(server, "Ann")
    stored = stored_bytes(server)
    assert ann.id.encode() in stored
    assert b"$argon2id$" in stored
    assert ann.session_id.encode() not in stored
    assert PASSWORD.encode() not in stored


@pytest.mark.parametrize("restart", [False, True])
async def test_signing_out_ends_the_session_from_before_the_sign_up(server, restart):
    guest = await server.guest()
    token = await token_of(guest)
    ann = await register(guest, "Ann")
    other_device = User(server, (await log_in(server, "Ann")).ok())
    if restart:
        await server.restart()
    socket = await guest.connect()

    (await ann.post("/api/auth/logout")).ok()

    assert not await signed_in(guest)
    assert not await signed_in(bearer(server, token))
    assert socket.close_code == SIGNED_OUT
    assert await signed_in(other_device)


@pytest.mark.parametrize(("body", "kept"), [({"keepSeats": True}, True), (None, False)])
async def test_signing_out_can_keep_a_waiting_table(server, body, kept):
    ann = await register(server, "Ann")
    table_id = (await ann.post("/api/tables", {})).ok()["tableId"]
    (await ann.post("/api/auth/logout", body)).ok()
    assert not await signed_in(ann)
    again = User(server, (await log_in(server, "Ann")).ok())
    assert ((await again.get(f"/api/tables/{table_id}/state")).status == 200) == kept
