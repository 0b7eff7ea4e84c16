"""The shipped file, in real HAProxy. `test_doctor.py` checks its headers and its TLS."""

import os
import re
import signal
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from sim.pair.haproxy import HaproxyProcess, haproxy_program, pair_configuration
from sim.postgres import free_port
from sim.server_process import ServerProcess
from tests.sim.kit import eventually

pytestmark = pytest.mark.skipif(
    not (haproxy_program() or os.environ.get("CI")), reason="HAProxy is absent"
)


@contextmanager
def upstream(status):
    """Answers with its `status`, and with the Upgrade headers that it was sent."""

    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(str(self.headers.get_all("Upgrade")).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Answer) as server:
        server.status = status
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def live():
    with ServerProcess() as server:
        yield server


@pytest.mark.parametrize(("name", "order"), [("one", 1), ("two", -1)])
def test_a_silent_servers_players_are_cut_loose_only_when_the_other_serves(live, name, order):
    port = free_port()

    def get(path):
        return httpx.get(f"http://127.0.0.1:{port}{path}", trust_env=False, timeout=30)

    with upstream(503) as other:
        text = pair_configuration(port, [live.port, other.server_port][::order])
        with HaproxyProcess(text.replace("check 4s", "check 1s"), port) as proxy:
            eventually(lambda: "code: 503" in proxy.log() and get("/healthz").is_success)
            with connect(f"ws://127.0.0.1:{port}/api/connection", proxy=None) as socket:
                socket.recv(30)
                os.kill(live.pid, signal.SIGSTOP)
                try:
                    eventually(
                        lambda: re.findall(rf"/{name} is (\w+)", proxy.log())[-1:] == ["DOWN"]
                    )
                    assert get("/?sessionId=secret").json()["code"] == "UNAVAILABLE"
                    with pytest.raises(TimeoutError):
                        socket.recv(0.2)
                    other.status = 200
                    with pytest.raises(ConnectionClosed):
                        socket.recv(15)
                    eventually(lambda: get("/").text == "None")
                finally:
                    os.kill(live.pid, signal.SIGCONT)
            assert "secret" not in proxy.log()


def test_no_upgrade_but_websocket_is_passed_on():
    def passed_on(*offers):
        headers = [("Connection", "upgrade"), *(("Upgrade", offer) for offer in offers)]
        headers.append(("Sec-WebSocket-Key", "A" * 22 + "=="))
        return httpx.get(f"http://127.0.0.1:{port}", headers=headers, trust_env=False).text

    port = free_port()
    with (
        upstream(200) as server,
        HaproxyProcess(pair_configuration(port, [server.server_port, free_port()]), port),
    ):
        for offers in (["foo"], ["websocket, foo"], ["foo", "websocket"]):
            assert passed_on(*offers) == "None"
        assert passed_on("websocket") == "['websocket']"
