import shutil

import pytest

from tests.web.site import Site


@pytest.fixture(scope="session")
def node():
    """The command that runs Node with its own WebSocket."""
    if not (path := shutil.which("node")):
        pytest.skip("Node is not on PATH.")
    return [path, "--experimental-websocket", "--no-warnings"]


@pytest.fixture(scope="module")
def site():
    with Site(["--no-rate-limits", "--tick-ms", "0", "--hand-pause", "0"]) as started:
        yield started
