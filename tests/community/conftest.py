import pytest

from realtime.players import passwords
from tests.community.kit import TOKEN, Operator


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "MEMORY_KIB", 8)


@pytest.fixture
async def server(start_server):
    return await start_server(admin_token=TOKEN)


@pytest.fixture
def operator(server):
    return Operator(server)
