from unittest.mock import patch

import pytest

from sim.server_process import python_command
from tests.browsers.engines import open_firefox, open_webkit
from tests.browsers.page import Page
from tests.web.site import Site


@pytest.fixture(scope="session", params=[open_firefox, open_webkit], ids=["firefox", "webkit"])
def engine(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture(scope="session")
def site():
    def watched(module, *arguments):
        return python_command("tests.browsers.watched_server", *arguments)

    flags = ["--no-rate-limits", "--tick-ms", "0", "--hand-pause", "60"]
    with patch("sim.server_process.python_command", watched), Site(flags) as shared:
        yield shared


@pytest.fixture
def page(site, engine):
    """The home page on a phone, as a newcomer sees it. Any error on a page fails the test."""
    engine.go(site.url)
    page = Page(engine)
    page.resize("phone")
    yield page
    errors = page.take_errors()
    engine.run("localStorage.clear()")
    engine.go("about:blank")
    assert not errors
