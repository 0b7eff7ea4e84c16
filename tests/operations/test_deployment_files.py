"""The commands in the Procfile, the Dockerfile and the Blueprint."""

import json
import os
import re
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
WEB = (ROOT / "Procfile").read_text().removeprefix("web: ").strip()
DOCKER_HEALTH_CHECK, DOCKER_COMMAND = (
    json.loads(words) for words in re.findall(r"CMD (\[.*)", (ROOT / "Dockerfile").read_text())
)
PUBLIC = {"APP_URL": "https://cards.test", "TRUSTED_PROXIES": "none"}


@pytest.fixture
def start(tmp_path):
    """With no shell, as Dokku does, and with a `tableside` that prints its arguments."""
    (tmp_path / "tableside").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "tableside").chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.defpath}"}
    return lambda env: subprocess.run(
        WEB.split(), cwd=ROOT, env=path | env, capture_output=True, text=True
    )


@pytest.mark.parametrize("missing", ["DATA_DIR", *PUBLIC])
def test_the_procfile_will_not_start_without_its_variables(start, missing):
    done = start(PUBLIC | {"DATA_DIR": "/data", "DATABASE_URL": "", missing: ""})
    assert (done.returncode != 0, done.stdout, missing in done.stderr) == (True, "", True)


@pytest.mark.parametrize("store", ["DATA_DIR", "DATABASE_URL"])
def test_either_store_will_do_and_no_setting_is_on_the_command_line(start, store):
    assert start(PUBLIC | {store: "given"}).stdout == "serve --host 0.0.0.0 --take-over\n"


def test_every_platform_runs_the_procfiles_command():
    assert WEB.split() == DOCKER_COMMAND
    assert f"startCommand: {WEB}\n" in (ROOT / "render.yaml").read_text()


@pytest.mark.parametrize(("status", "exit_status"), [(200, 0), (503, 1)])
def test_the_images_health_check_tells_serving_from_standing_by(status, exit_status):
    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.path == "/healthz" else 404)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        command = [sys.executable, *DOCKER_HEALTH_CHECK[1:]]
        with subprocess.Popen(command, env={"PORT": str(server.server_port)}) as check:
            server.timeout = 60
            server.handle_request()
        assert check.returncode == exit_status
