"""A server in a process of its own, as a browser meets it."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx

CHECKOUT = Path(__file__).parents[2]


class Site:
    def __init__(self, folder, flags):
        self.data_dir = folder / "data"
        self._log = folder / "server.log"
        self._flags = flags
        self.url = "http://127.0.0.1:0"
        self.start()

    def start(self):
        """Start, on the same port and data as last time."""
        command = [sys.executable, "-m", "realtime", "serve", "--data-dir", str(self.data_dir)]
        command += ["--port", str(urlsplit(self.url).port), *self._flags]
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                command, cwd=CHECKOUT, stdout=subprocess.PIPE, stderr=log, text=True
            )
        for line in self._process.stdout:
            if ready := re.match(r"Tableside is ready at (\S+)", line):
                self.url = ready[1]
                return
        raise AssertionError(f"The server did not start:\n{self._log.read_text()}")

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()

    def restart(self):
        self.kill()
        self.start()

    def close(self):
        self._process.terminate()
        self._process.wait()
        self._process.stdout.close()
        log = self._log.read_text()
        assert "Traceback" not in log, log

    def call(self, method, path, body=None, session=None):
        """Call the API, as the owner of `session` if given. It must succeed."""
        headers = session and {
            "x-session-id": session["sessionId"],
            "x-player-id": session["playerId"],
        }
        reply = httpx.request(
            method, self.url + path, json=body, headers=headers, trust_env=False, timeout=30
        )
        assert reply.is_success, reply.text
        return reply.json()

    def guest(self, username=None):
        return self.call("POST", "/api/auth/guest", {"username": username})
