"""The shipped file, in real HAProxy. `test_doctor.py` checks its headers and its TLS."""

import os
import signal
import threading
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


def test_the_players_of_a_frozen_server_are_cut_loose_and_told_to_try_again():
    port = free_port()
    with ServerProcess() as server:
        text = pair_configuration(port, [server.port] * 2).replace("check 4s", "check 1s")
        with (
            HaproxyProcess(text, port) as proxy,
            connect(f"ws://127.0.0.1:{port}/api/connection", proxy=None, ping_interval=None) as ws,
        ):
            ws.recv(30)
            os.kill(server.pid, signal.SIGSTOP)
            try:
                with pytest.raises(ConnectionClosed):
                    ws.recv(30)
                url = f"http://127.0.0.1:{port}/?sessionId=secret"
                eventually(lambda: "has no server available" in proxy.log())
                answer = httpx.get(url, trust_env=False, timeout=30)
            finally:
                os.kill(server.pid, signal.SIGCONT)
            assert (answer.status_code, answer.json()["code"]) == (503, "UNAVAILABLE")
            assert "secret" not in proxy.log()


def test_no_upgrade_but_websocket_is_passed_on():
    class Upstream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(str(self.headers.get_all("Upgrade")).encode())

    def passed_on(*offers):
        headers = [("Connection", "upgrade"), *(("Upgrade", offer) for offer in offers)]
        headers.append(("Sec-WebSocket-Key", "A" * 22 + "=="))
        return httpx.get(f"http://127.0.0.1:{port}", headers=headers, trust_env=False).text

    port = free_port()
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as upstream:
        threading.Thread(target=upstream.serve_forever, args=[0.05], daemon=True).start()
        with HaproxyProcess(pair_configuration(port, [upstream.server_port] * 2), port):
            seen = [
                passed_on(*offers) for offers in (["foo"], ["websocket, foo"], ["foo", "websocket"])
            ]
            assert (seen, passed_on("websocket")) == (["None"] * 3, "['websocket']")
        upstream.shutdown()
