"""The real command, in a process of its own."""

import os
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.raw import Remote, encode_request, frame
from tests.support.tables import POKER, spades_table

SERVE = [sys.executable, "-m", "realtime", "serve"]


@contextmanager
def serving(folder, *, env=None, rlimit=None):
    process = subprocess.Popen(
        [*SERVE, "--port", "0", "--data-dir", folder],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | (env or {}),
        preexec_fn=rlimit and (lambda: resource.setrlimit(rlimit[0], (rlimit[1], rlimit[1]))),
    )
    with process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Tableside is ready at http://127.0.0.1:"), process.stderr.read()
            yield process, Remote(line.split()[-1])
        finally:
            process.kill()


def refusal(*flags, env=None):
    done = subprocess.run(
        [*SERVE, *map(str, flags)], capture_output=True, text=True, env=os.environ | (env or {})
    )
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


async def test_sigterm_closes_sockets_with_1012_and_keeps_everything(tmp_path):
    with serving(tmp_path) as (process, remote):
        table = await spades_table(remote)
        wire = await remote.socket(
            table.host, f"/?tableId={table.id}&sessionId={table.host.session_id}"
        )
        idle = await remote.dial()
        await table.play(5)
        before = await table.state()
        assert "Another server" in refusal("--port", 0, "--data-dir", tmp_path)
        process.send_signal(signal.SIGTERM)
        assert await wire.close_code() == 1012
        wire.close()
        assert (process.wait(), process.stderr.read()) == (0, "")
        idle.close()
    with serving(tmp_path) as (_, again):
        remote.port = again.port
        assert await table.state() == before
    assert (tmp_path / "tableside.db").stat().st_mode & 0o077 == 0


def test_a_busy_port_gets_one_line_and_a_flag_beats_the_environment(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refusal("--port", port, env={"PORT": "0", "DATA_DIR": str(tmp_path)})
    assert f"port {port}: Address already in use" in line


def test_a_folder_that_cannot_be_used_gets_one_line(tmp_path):
    (tmp_path / "file").write_text("not a database, and long enough to be read as one")
    assert "Cannot write to the data folder" in refusal(
        "--port", 0, "--data-dir", tmp_path / "file" / "d"
    )
    (tmp_path / "file").rename(tmp_path / "tableside.db")
    assert "not a database" in refusal("--port", 0, "--data-dir", tmp_path)
    (tmp_path / "tableside.db").unlink()
    with closing(sqlite3.connect(tmp_path / "tableside.db")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "newer Tableside" in refusal("--port", 0, "--data-dir", tmp_path)


@pytest.mark.parametrize("damage", ["page", "record"])
async def test_a_damaged_database_gets_one_line(tmp_path, damage):
    with serving(tmp_path) as (process, remote):
        await remote.guest()
        process.terminate()
        process.wait()
    database = tmp_path / "tableside.db"
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE records SET body = x'c1' WHERE kind = 'player'")
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'records'")
    if damage == "page":
        with database.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)
    line = refusal("--port", 0, "--data-dir", tmp_path)
    assert "is damaged" in line and "tableside restore" in line


async def test_a_dead_worker_is_replaced_and_a_stuck_one_does_not_delay_a_stop(tmp_path):
    large = b'{"packs": "' + b"x" * 500_000 + b'"}'
    with serving(tmp_path) as (process, remote):

        def workers():
            children = psutil.Process(process.pid).children()
            return [child for child in children if "spawn_main" in " ".join(child.cmdline())]

        first = await remote.post("/v1/lobbies/validate", large)
        [worker] = workers()
        worker.kill()
        assert (await remote.post("/v1/lobbies/validate", large)).json == first.json
        [worker] = workers()
        worker.suspend()
        wire = await remote.dial()
        await wire.send(encode_request("POST", "/v1/lobbies/validate", {}, large))
        assert (await remote.get("/healthz")).status == 200
        process.terminate()
        try:
            assert process.wait(20) == 0
        finally:
            wire.close()
            with suppress(psutil.NoSuchProcess):
                worker.kill()


async def test_a_failed_commit_stops_the_process_and_is_never_acknowledged(tmp_path):
    users = []
    with serving(tmp_path, rlimit=(resource.RLIMIT_FSIZE, 300_000)) as (process, remote):
        with pytest.raises(AttributeError):
            while True:
                users.append(await remote.guest())
        assert process.wait() == 1
        [line] = process.stderr.read().splitlines()
        assert "a commit failed" in line
    with serving(tmp_path) as (_, again):
        remote.port = again.port
        assert {(await user.get("/api/auth/me")).status for user in users} == {200}


async def test_running_out_of_descriptors_refuses_newcomers_and_harms_no_game(tmp_path):
    with serving(tmp_path, rlimit=(resource.RLIMIT_NOFILE, 128)) as (_, remote):
        table = await spades_table(remote)
        player = await remote.socket(table.users[1], f"/?tableId={table.id}")
        crowd = [await remote.dial() for _ in range(200)]
        assert (await crowd[-1].answer()).json["code"] == "SERVER_FULL"
        move = {"tableId": table.id, "turn": 1, "action": {"type": "bid", "bid": 3}}
        await player.send(frame({"type": "ACT", "payload": move}))
        assert [(await player.message())["type"] for _ in range(3)][-1] == "UPDATE"
        for wire in crowd[:50]:
            await wire.send(encode_request("GET", "/healthz", {"Connection": "close"}))
            assert (await wire.answer()).status == 200
            wire.close()
        assert (await remote.get("/healthz")).status == 200
        for wire in (player, *crowd):
            wire.close()


async def test_spans_are_exported_when_the_standard_variables_ask(tmp_path):
    received = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.handle_request, daemon=True).start()
        env = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}"}
        with serving(tmp_path, env=env | {"NO_PROXY": "127.0.0.1"}) as (process, remote):
            host = await remote.guest()
            body = {"tableId": "t", "gameType": "poker", "settings": POKER}
            traced = {"traceparent": f"00-{'ab' * 16}-{'cd' * 8}-01"}
            (await host.post("/api/tables", body, headers=traced)).ok()
            process.send_signal(signal.SIGTERM)
            assert process.wait() == 0
    [(path, body)] = received
    [span] = ExportTraceServiceRequest.FromString(body).resource_spans[0].scope_spans[0].spans
    assert (path, span.name, len(span.attributes)) == ("/v1/traces", "admin.tables.create", 5)
    assert (span.trace_id.hex(), span.parent_span_id.hex()) == ("ab" * 16, "cd" * 8)
