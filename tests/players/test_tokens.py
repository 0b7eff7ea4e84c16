"""The built-in issuer."""

import subprocess
import sys

import jwt
import pytest

from realtime.runtime.hub import SIGNED_OUT
from realtime.runtime.instants import DAY, HOUR, iso
from tests.players.people import (
    bearer,
    pass_time,
    register,
    signed_in,
    stored_bytes,
    token_of,
)


def claims_of(token):
    return jwt.decode(token, options={"verify_signature": False})


async def test_anybody_can_check_a_token_with_the_published_key(server):
    ann = await server.guest()
    issued = (await ann.post("/api/auth/token")).ok()
    await server.restart()
    published = (await server.get("/.well-known/jwks.json")).ok()
    assert [set(key) for key in published["keys"]] == [{"kty", "crv", "x", "kid", "alg", "use"}]
    key = jwt.PyJWKSet.from_dict(published)[jwt.get_unverified_header(issued["token"])["kid"]]
    claims = jwt.decode(issued["token"], key, ["EdDSA"], {"verify_iat": False, "verify_exp": False})
    assert (claims["sub"], iso(claims["exp"])) == (ann.id, issued["expiresAt"])
    pasted = {"Authorization": f"bearer  {issued['token']} "}
    assert (await server.get("/api/auth/me", headers=pasted)).ok()["playerId"] == ann.id


@pytest.mark.parametrize("restart", [False, True])
async def test_a_token_lasts_an_hour(server, autojump_clock, restart):
    holder = bearer(server, await token_of(await server.guest()))
    await pass_time(server, HOUR - 1, restart)
    assert await signed_in(holder)
    await pass_time(server, 1, restart)
    assert "expired" in (await holder.get("/api/auth/me")).json["error"]


async def test_a_token_never_outlasts_its_session(server, autojump_clock):
    ann = await register(server, "Ann")
    server.clock.offset += 7 * DAY - 60
    assert claims_of(await token_of(ann))["exp"] == server.clock.now() + 60


@pytest.mark.parametrize("by_token", [False, True])
async def test_logging_out_ends_the_token_and_its_sockets(server, by_token):
    ann = await register(server, "Ann")
    token = await token_of(ann)
    holder = bearer(server, token)
    sockets = [await holder.connect(), await server.connect(f"/?token={token}")]
    (await (holder if by_token else ann).post("/api/auth/logout")).ok()
    assert [socket.close_code for socket in sockets] == [SIGNED_OUT] * 2
    assert not await signed_in(holder)
    assert not await signed_in(ann)


async def test_a_token_cannot_make_another(server):
    token = await token_of(await server.guest())
    assert (await bearer(server, token).post("/api/auth/token")).status == 401


async def test_the_database_alone_cannot_forge_a_token(server):
    ann, bob = await server.guests(2)
    players, claims = server.core.players, claims_of(await token_of(ann))
    assert claims["sid"].encode() not in stored_bytes(server)
    sign = players.bearers.tokens.key.sign
    assert await signed_in(bearer(server, sign(claims)))
    stored = players.find(ann.id).sessions[0].credential
    for forged in ({"sid": stored}, {"sub": bob.id}):
        assert not await signed_in(bearer(server, sign(claims | forged)))


async def test_altered_and_foreign_tokens_are_refused(start_server):
    server, elsewhere = await start_server(), await start_server(seed=2)
    ann = await server.guest()
    token = await token_of(ann)
    header, claims = jwt.get_unverified_header(token), claims_of(token)
    longer = server.core.players.bearers.tokens.key.sign(claims | {"exp": claims["exp"] + 1})
    for bad in (
        "",
        "a.b.c",
        "\xff" * 40,
        token[:-4],
        token + "A" * 20_000,
        jwt.utils.base64url_encode(b"[" * 5000).decode() + ".e30.",
        longer.rpartition(".")[0] + "." + token.rpartition(".")[2],
        jwt.encode(claims, None, "none", {"kid": header["kid"]}),
        await token_of(await elsewhere.guest()),
    ):
        answer = await ann.get("/api/auth/me", headers={"Authorization": f"Bearer {bad}"})
        assert (answer.status, answer.headers) == (401, {"WWW-Authenticate": "Bearer"})


def test_a_server_of_guests_loads_no_heavy_library():
    script = """
import sys, realtime.api.native.players
print(sys.modules.keys() & {"argon2", "cryptography", "httpx", "jwt", "smtplib"})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
