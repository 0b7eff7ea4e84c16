import pytest

from realtime.players import passwords


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    """Real Argon2, at a cost that lets a test try hundreds of passwords."""
    monkeypatch.setattr(passwords, "MEMORY_KIB", 8)
