import pytest
from click.testing import CliRunner

from realtime.cli import main
from tests.support.inline import Caller

TOKEN = "the-operators-own-token"


@pytest.fixture
async def server(start_server):
    return await start_server(admin_token=TOKEN)


@pytest.fixture
def operator(server):
    return Caller(server, {"authorization": f"Bearer {TOKEN}"})


@pytest.fixture
def tableside():
    """Runs a subcommand in this process."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
