"""Databases on a real PostgreSQL, and a link to it that can fail."""

import os
import secrets
import select
import socket
import threading
from contextlib import suppress

import pytest

from sim.postgres import PostgresProcess, postgres_programs


@pytest.fixture(scope="session")
def postgres():
    if postgres_programs() is None and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed.")
    with PostgresProcess() as process:
        yield process


@pytest.fixture
def new_database(postgres):
    """Makes an empty database, and gives its address."""

    def make():
        name = f"test_{secrets.token_hex(4)}"
        postgres.sql(f"CREATE DATABASE {name}")
        return postgres.url(name)

    return make


@pytest.fixture
def database_url(new_database):
    return new_database()


class Link:
    """A proxy on loopback. `fault` is None, "down", or what to do to the next data that passes."""

    def __init__(self, postgres, url):
        self.fault = None
        self._target = postgres.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{postgres.port}/", f":{self._listener.getsockname()[1]}/")
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._carry, args=(client,), daemon=True).start()

    def _carry(self, client):
        target = ("127.0.0.1", self._target)
        with suppress(OSError), client, socket.create_connection(target) as server:
            while True:
                [source, *_], _, _ = select.select([client, server], [], [])
                what = "request" if source is client else "answer"
                if not (data := source.recv(65536)) or self.fault == "down":
                    return
                if self.fault == f"lose {what}":
                    self.fault = None
                    return
                if self.fault == f"swallow {what}":
                    self.fault = None
                else:
                    (server if source is client else client).sendall(data)


@pytest.fixture
def link(postgres, database_url):
    made = Link(postgres, database_url)
    yield made
    made.close()
