"""The example configuration, in real nginx, with TLS."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from realtime.api.native.admin.auth import WRONG_TOKENS_PER_ADDRESS
from realtime.tabletop.limits import BODY_BYTES
from sim.server_process import ServerProcess

EXAMPLE = Path(__file__).parents[2] / "examples" / "nginx.conf"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
SELF_SIGNED = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
    "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)
TEMP_PATHS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")

pytestmark = pytest.mark.skipif(not (NGINX or os.environ.get("CI")), reason="nginx is absent")


def configuration(folder, port, server_port):
    example = EXAMPLE.read_text()
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:3000": f"127.0.0.1:{server_port}",
        "/etc/ssl/cards.example": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert old in example
        example = example.replace(old, new)
    temporary = "".join(f"{name}_temp_path {folder}/{name};" for name in TEMP_PATHS)
    process = f"error_log stderr; daemon off; master_process off; pid {folder}/pid; events {{}}"
    return f"{process} http {{ access_log off; {temporary}\n{example} }}"


@contextmanager
def nginx_before(server_port, folder):
    """Yields its port, and a context that trusts its certificate."""
    assert NGINX, "CI must install nginx"
    subprocess.run(SELF_SIGNED.split(), cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(configuration(folder, port, server_port))
    command = [NGINX, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            # It writes this once it is listening.
            while not (folder / "pid").exists():
                assert nginx.poll() is None
                time.sleep(0.02)
            yield port, ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            nginx.terminate()


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    with ExitStack() as cleanup:
        server = cleanup.enter_context(ServerProcess(["--trusted-proxies", "127.0.0.1"]))
        port, tls = cleanup.enter_context(nginx_before(server.port, folder))
        url = f"https://127.0.0.1:{port}"

        def client(address="127.0.0.1"):
            transport = httpx.HTTPTransport(verify=tls, local_address=address)
            made = httpx.Client(base_url=url, transport=transport, trust_env=False, timeout=60)
            return cleanup.enter_context(made)

        def open_socket(target):
            return connect(f"wss://127.0.0.1:{port}{target}", ssl=tls, proxy=None, open_timeout=60)

        yield SimpleNamespace(
            url=url, server=server, folder=folder, client=client, socket=open_socket
        )


def host_a_table(proxy):
    client = proxy.client()
    session = client.post("/api/auth/guest").json()
    client.headers = {"x-session-id": session["sessionId"], "x-player-id": session["playerId"]}
    return client, session["sessionId"], client.post("/api/tables").json()["tableId"]


def receive(connection, type):
    while (message := json.loads(connection.recv(60)))["type"] != type:
        pass
    return message["payload"]


def test_links_have_the_scheme_and_host_that_the_caller_used(proxy):
    client, _, table_id = host_a_table(proxy)
    link = client.post(f"/api/tables/{table_id}/join-link").json()
    assert link["joinUrl"] == f"{proxy.url}/join/{link['token']}"
    assert "<title>" in client.get(link["joinUrl"]).text


def test_each_caller_has_its_own_address_and_cannot_claim_another(proxy):
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("This system has one loopback address")
    guesser, bystander = proxy.client("127.0.0.2"), proxy.client("127.0.0.3")
    statuses = [
        guesser.get(
            "/metrics", headers={"authorization": "Bearer no", "x-forwarded-for": f"192.0.2.{n}"}
        ).status_code
        for n in range(2 * WRONG_TOKENS_PER_ADDRESS[0])
    ]
    assert (statuses[0], 429 in statuses) == (401, True)
    right = {"authorization": f"Bearer {proxy.server.admin_token}"}
    assert bystander.get("/metrics", headers=right).status_code == 200


def test_the_largest_body_gets_through(proxy):
    answer = proxy.client().post("/v1/lobbies/validate", content=b" " * BODY_BYTES)
    assert answer.json()["error"] == "empty_body"


def test_a_socket_plays_through_a_restart_and_nginx_logs_no_secret(proxy):
    client, session_id, table_id = host_a_table(proxy)
    token = client.post(f"/api/tables/{table_id}/spectator-link").json()["token"]
    client.get(f"/spectate/{token}"), client.get(f"/api/tables/spectator-link/{token}")
    for seat in ("east", "south", "west"):
        client.post(f"/api/tables/{table_id}/add-bot", json={"seat": seat})
    target = f"/?sessionId={session_id}&tableId={table_id}"
    with proxy.socket(target) as connection:
        prompt = receive(connection, "SNAPSHOT").get("prompt")
        while prompt is None:
            prompt = receive(connection, "UPDATE").get("prompt")
        act = {"tableId": table_id, "turn": prompt["turn"], "action": {"type": "bid", "bid": 7}}
        connection.send(json.dumps({"type": "ACT", "payload": act}))
        assert receive(connection, "UPDATE")["events"][0]["payload"]["bid"] == 7
        proxy.server.stop()
        with pytest.raises(ConnectionClosed) as closed:
            receive(connection, "nothing")
    assert closed.value.rcvd.code == 1012
    with pytest.raises(InvalidStatus, match="502"), proxy.socket(target):
        pass
    proxy.server.start()
    with proxy.socket(target) as connection:
        assert receive(connection, "SNAPSHOT")["view"]["bids"]["north"] == 7
    logs = "".join(file.read_text() for file in proxy.folder.glob("*.log"))
    assert "GET /spectate 200" in logs and "GET / 502" in logs
    assert session_id not in logs and token not in logs


def test_no_upgrade_but_websocket_is_passed_on(tmp_path):
    seen = []

    class Upstream(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Upgrade"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Upstream) as upstream:
        with nginx_before(upstream.server_port, tmp_path) as (port, tls):
            for offer in ("h2c", "websocket, h2c", "WebSocket"):
                threading.Thread(target=upstream.handle_request, daemon=True).start()
                headers = {"Connection": "upgrade", "Upgrade": offer}
                httpx.get(f"https://127.0.0.1:{port}", headers=headers, verify=tls, trust_env=False)
        assert seen == [None, None, "websocket"]
