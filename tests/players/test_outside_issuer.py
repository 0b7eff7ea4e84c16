"""Tokens from another service, whose keys a local HTTP server publishes."""

import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import jwt
import msgspec
import pytest
import trio
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from realtime.runtime.hub import SIGNED_OUT
from realtime.runtime.instants import DAY
from realtime.runtime.refusal import OperatorError
from tests.players.people import at_once, bearer, before_slow_work, register, signed_in

ISSUER, AUDIENCE = "https://id.example", "cards"
KEYS = {
    "RS256": rsa.generate_private_key(65537, 2048),
    "ES256": ec.generate_private_key(ec.SECP256R1()),
    "ES384": ec.generate_private_key(ec.SECP384R1()),
    "ES512": ec.generate_private_key(ec.SECP521R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
}
KEYS |= dict.fromkeys(("RS384", "RS512", "PS256", "PS384", "PS512"), KEYS["RS256"])


def public_jwk(algorithm):
    encoder = jwt.get_algorithm_by_name(algorithm)
    return encoder.to_jwk(KEYS[algorithm].public_key(), as_dict=True) | {"kid": algorithm}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


class KeyServer(HTTPServer):
    fetches, status = 0, 200

    def publish(self, *algorithms, others=()):
        self.body = json.dumps({"keys": [*others, *map(public_jwk, algorithms)]}).encode()


@pytest.fixture
def issuer(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with KeyServer(("127.0.0.1", 0), Handler) as issuer:
        issuer.publish("RS256")
        threading.Thread(target=issuer.serve_forever, args=(0.005,)).start()
        yield issuer
        issuer.shutdown()


@pytest.fixture
async def server(start_server, issuer):
    url = f"http://127.0.0.1:{issuer.server_port}/keys?secret=hush"
    return await start_server(jwks_url=url, jwt_issuer=ISSUER, jwt_audience=AUDIENCE)


def claims(server, **changes):
    usual = {"iss": ISSUER, "aud": AUDIENCE, "sub": "user-1", "exp": server.clock.now() + DAY}
    return {name: value for name, value in (usual | changes).items() if value is not None}


def holder(server, algorithm="RS256", kid=None, **changes):
    payload = json.dumps(claims(server, **changes)).encode()
    header = {"kid": kid or algorithm}
    return bearer(server, jwt.api_jws.encode(payload, KEYS[algorithm], algorithm, header))


async def me(caller):
    return (await caller.get("/api/auth/me")).ok()


async def test_a_subject_becomes_one_lasting_player(server, issuer, autojump_clock):
    unusable = [{"kty": "odd"}, {"kty": "RSA", "n": 5, "e": []}, {"kty": "oct", "k": "AA"}]
    issuer.publish(*KEYS, others=unusable)
    holders = [holder(server, algorithm, preferred_username="Ann") for algorithm in KEYS]
    answers = await at_once(me(caller) for caller in holders * 5)
    assert all(answer == answers[0] for answer in answers)
    assert (answers[0]["username"], answers[0]["isGuest"], issuer.fetches) == ("Ann", False, 1)
    await server.restart(down_for=40 * DAY)
    assert await me(holder(server)) == answers[0]


async def test_a_subject_cannot_name_or_pose_as_a_local_player(server):
    ann = await register(server, "Ann")
    outsider = await me(holder(server, sub=ann.id, name="Ann"))
    assert outsider["playerId"] != ann.id
    assert outsider["username"] == "Ann (guest)"
    again = await me(holder(server, sub=outsider["playerId"], name="\ud800", preferred_username=4))
    assert again["playerId"] != outsider["playerId"]
    assert again["username"].startswith("Player ")


async def test_bad_claims_are_refused(server):
    now = server.clock.now()
    for change in (
        *({"exp": exp} for exp in (now - 1, None, "soon", float("nan"), 10**400)),
        *({"iss": iss} for iss in ("https://other.example", ISSUER[:-1], [ISSUER], None)),
        *({"aud": aud} for aud in ("other", ["other"], {}, None)),
        *({"sub": sub} for sub in ("", " ", 7, "\ud800", "x" * 256, None)),
        {"nbf": now + 600},
        {"iat": now + 600},
    ):
        assert not await signed_in(holder(server, **change)), change
    assert server.core.statistics()["players"] == 0
    assert await signed_in(holder(server, iat=now + 30, aud=["other", AUDIENCE]))


async def test_the_token_does_not_choose_its_algorithm(server, issuer):
    secret = {"kty": "oct", "k": jwt.utils.base64url_encode(b"s" * 32).decode(), "kid": "oct"}
    issuer.publish("RS256", others=[secret])
    public = (
        KEYS["RS256"]
        .public_key()
        .public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    )

    def handmade(header, key):
        parts = [json.dumps(part).encode() for part in (header, claims(server))]
        signed = b".".join(map(jwt.utils.base64url_encode, parts))
        signature = hmac.digest(key, signed, "sha256") if key else b""
        return bearer(server, (signed + b"." + jwt.utils.base64url_encode(signature)).decode())

    for forged in (
        handmade({"alg": "none", "kid": "RS256"}, None),
        handmade({"alg": "HS256", "kid": "RS256"}, public),
        handmade({"alg": "HS256", "kid": "oct"}, b"s" * 32),
        handmade({"alg": ["RS256"], "kid": "RS256"}, None),
        handmade({"alg": "RS256", "kid": ["RS256"]}, None),
        handmade({"alg": "RS256", "kid": "RS256", "crit": ["\ud800"]}, None),
        holder(server, "ES256", kid="RS256"),
    ):
        assert not await signed_in(forged)
    assert await signed_in(bearer(server, jwt.encode(claims(server), KEYS["RS256"], "RS256")))


async def test_keys_rotate(server, issuer, autojump_clock):
    old, new = holder(server), holder(server, "ES256")
    assert await signed_in(old)
    issuer.publish("RS256", "ES256")
    await trio.sleep(29)
    assert not await signed_in(new)
    await trio.sleep(1)
    assert await signed_in(new)
    issuer.publish("ES256")
    await trio.sleep(299)
    assert await signed_in(old)
    await trio.sleep(2)
    assert not await signed_in(old)
    assert issuer.fetches == 3


@pytest.mark.parametrize(
    ("status", "body"),
    [(500, b""), (302, b""), (200, b"<html>"), (200, b'{"keys":[]}' + b" " * 2**20)],
    ids=["failing", "moved", "not JSON", "too large"],
)
async def test_an_outage_keeps_known_keys(server, issuer, autojump_clock, caplog, status, body):
    assert await signed_in(holder(server))
    issuer.status, issuer.body = status, body
    await trio.sleep(301)
    for number in range(20):
        refused = await holder(server, kid=f"made-up-{number}").get("/api/auth/me")
        assert (refused.status, "could not be fetched" in refused.json["error"]) == (401, True)
    assert await signed_in(holder(server))
    assert issuer.fetches == 2
    assert "Could not fetch" in caplog.text
    assert "hush" not in caplog.text


async def test_a_slow_issuer_holds_up_only_unknown_keys(server, autojump_clock):
    assert await signed_in(holder(server))
    before_slow_work(server, trio.sleep_forever)
    await trio.sleep(301)
    started = trio.current_time()
    assert await signed_in(holder(server))
    assert trio.current_time() == started
    assert not await signed_in(holder(server, kid="new"))
    assert trio.current_time() == started + 5


async def test_a_socket_closes_with_its_token_or_a_logout(server, autojump_clock):
    brief, other = holder(server, exp=server.clock.now() + 100), holder(server)
    sockets = [await brief.connect(), await other.connect()]
    await trio.sleep(99)
    assert [socket.close_code for socket in sockets] == [None, None]
    await trio.sleep(2)
    assert [socket.close_code for socket in sockets] == [SIGNED_OUT, None]
    (await other.post("/api/auth/logout")).ok()
    assert sockets[1].close_code == SIGNED_OUT


async def test_the_three_settings_go_together(start_server):
    with pytest.raises(OperatorError, match="--jwt-audience"):
        await start_server(jwt_issuer=ISSUER)


async def test_a_real_server_fetches_in_a_thread(live_server, issuer):
    url = f"http://127.0.0.1:{issuer.server_port}/keys"
    async with (
        live_server(jwks_url=url, jwt_issuer=ISSUER, jwt_audience=AUDIENCE) as live,
        httpx.AsyncClient(base_url=live.url, timeout=60) as http,
    ):
        token = jwt.encode(claims(live.core.runtime, name="Ann"), KEYS["RS256"], "RS256")
        answer = await http.get("/api/auth/me", headers={"Authorization": f"Bearer {token}"})
        assert answer.json()["username"] == "Ann"


async def test_a_key_that_names_its_algorithm_takes_no_other(server, issuer):
    issuer.publish(others=[public_jwk("PS256") | {"alg": "PS256"}])
    assert await signed_in(holder(server, "PS256"))
    refused = await holder(server, "RS256", kid="PS256").get("/api/auth/me")
    assert (refused.status, "only for PS256" in refused.json["error"]) == (401, True)


async def test_a_token_with_no_audience_may_name_our_client(server):
    assert await signed_in(holder(server, aud=None, client_id=AUDIENCE))
    assert not await signed_in(holder(server, aud=None, client_id="other"))
    assert not await signed_in(holder(server, aud="other", client_id=AUDIENCE))


@pytest.mark.parametrize("private", ["ann@example.org", "+1 (555) 010-0199"])
async def test_a_contact_detail_does_not_become_a_name(server, private):
    named = holder(server, preferred_username=private, name="Ann Lee")
    assert (await me(named))["username"] == "Ann Lee"
    unnamed = holder(server, sub="user-2", preferred_username=private, name=private)
    assert (await me(unnamed))["username"].startswith("Player ")


async def test_an_email_address_that_format_1_kept_as_a_name_is_replaced(server):
    player_id = (await me(holder(server)))["playerId"]
    record = {"id": player_id, "name": "ann@example.org", "subject": "user-1"}
    server.core.runtime.journal.put("player", player_id, msgspec.msgpack.encode(record))
    await server.restart(clean=True)
    assert "@" not in (await server.get(f"/api/profile/{player_id}")).ok()["username"]
    assert (await me(holder(server, name="Ann Lee")))["username"] == "Ann Lee"


async def test_outside_users_are_invited_and_banned_like_any_others(server, autojump_clock):
    await server.restart(admin_token="right")
    operator, user = bearer(server, "right"), holder(server)
    (await operator.post("/api/admin/access", {"closed": "sign-ups"})).ok()
    assert (await user.get("/api/auth/me")).json["code"] == "NOT_INVITED"
    assert not server.core.players.roster
    code = (await operator.post("/api/admin/invitations")).ok()["code"]
    player_id = (await user.get("/api/auth/me", headers={"x-invitation": code})).ok()["playerId"]
    (await operator.post("/api/admin/access", {"closed": "server"})).ok()
    await me(user)
    (await operator.post("/api/admin/access", {"closed": "nothing"})).ok()
    (await operator.post(f"/api/admin/players/{player_id}/ban")).ok()
    (await user.delete("/api/auth/me")).ok()
    assert (await holder(server).get("/api/auth/me")).json["code"] == "BANNED"


async def test_a_deleted_user_comes_back_as_somebody_new(server, autojump_clock):
    old = holder(server, name="Ann", iat=server.clock.now())
    ids, socket = {(await me(old))["playerId"]}, await old.connect()
    for count in (2, 3):
        (await old.delete("/api/auth/me")).ok()
        assert socket.close_code == SIGNED_OUT
        await server.restart(down_for=1)
        assert not await signed_in(old)
        assert server.core.statistics()["players"] == 0
        old = holder(server, name="Ann", iat=server.clock.now())
        ids |= {(await me(old))["playerId"], (await me(old))["playerId"]}
        assert len(ids) == count
