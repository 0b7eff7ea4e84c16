"""Runs client.test.mjs against a real server."""

import os
import subprocess
from pathlib import Path


def test_the_client(node, site):
    script = Path(__file__).with_name("client.test.mjs")
    environment = {**os.environ, "TABLESIDE_URL": site.url}
    done = subprocess.run([*node, script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
