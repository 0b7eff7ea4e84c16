"""The real core on real SQLite, with no network or threads, so that MockClock can drive it."""

import dataclasses
import json
from contextlib import ExitStack, closing
from random import Random
from typing import Any, NamedTuple

import trio
import trio.testing

from realtime.config import Config
from realtime.core import Core
from realtime.runtime.clock import SimulatedClock
from realtime.runtime.context import Runtime
from realtime.runtime.place import open_postgres
from realtime.runtime.shared.local_copy import LocalCopy
from realtime.runtime.store import Store
from realtime.runtime.wire import Reply
from realtime.runtime.workers import InlineWorkers
from realtime.transport.inline import InlineConnection, inline_request


class Answer(NamedTuple):
    status: int
    json: Any
    headers: dict
    body: bytes

    @classmethod
    def of(cls, reply):
        is_json = reply.body and reply.content_type.startswith("application/json")
        parsed = json.loads(reply.body) if is_json else None
        return cls(reply.status, parsed, dict(reply.headers), reply.body)

    def ok(self):
        assert self.status < 300, (self.status, self.json)
        return self.json


class Refused(Exception):
    def __init__(self, answer):
        super().__init__(answer.status, answer.json)
        self.answer = answer


class Socket:
    def __init__(self, handler):
        self.raw = []
        self.close_code = None
        self._read = 0
        self.connection = InlineConnection(handler, self.raw.append, self._closed)

    def _closed(self, code):
        self.close_code = code

    @property
    def messages(self):
        """All that it has ever received."""
        return [json.loads(text) for text in self.raw]

    async def take(self):
        """The messages that have come since the last call, once the server is idle."""
        await trio.testing.wait_all_tasks_blocked()
        fresh, self._read = self.raw[self._read :], len(self.raw)
        return [json.loads(text) for text in fresh]

    async def types(self):
        return [message["type"] for message in await self.take()]

    def send_raw(self, message):
        is_bytes = isinstance(message, bytes)
        self.connection.deliver(message if is_bytes else json.dumps(message).encode())

    async def send(self, type, **payload):
        """Send one message, and `take`."""
        self.send_raw({"type": type, "payload": payload})
        return await self.take()

    async def close(self):
        self.connection.close()
        await trio.testing.wait_all_tasks_blocked()


class Caller:
    """Somebody who makes requests, with or without credentials."""

    def __init__(self, server, headers=None, address="127.0.0.1"):
        self.server = server
        self.headers = headers or {}
        self.address = address

    async def request(self, method, target, body=None, headers=None):
        if not isinstance(body, bytes):
            body = b"" if body is None else json.dumps(body).encode()
        headers = self.headers | (headers or {})
        return await self.server.exchange(method, target, headers, body, self.address)

    async def get(self, target, **options):
        return await self.request("GET", target, **options)

    async def post(self, target, body=None, **options):
        return await self.request("POST", target, body, **options)

    async def delete(self, target, **options):
        return await self.request("DELETE", target, **options)

    async def connect(self, target="/"):
        request = inline_request("GET", target, self.headers, address=self.address)
        handler = await self.server.core.api.connect(request)
        if isinstance(handler, Reply):
            raise Refused(Answer.of(handler))
        socket = Socket(handler)
        self.server.sockets.append(socket)
        return socket


class User(Caller):
    def __init__(self, server, session, address="127.0.0.1"):
        self.id, self.session_id = session["playerId"], session["sessionId"]
        self.name = session["username"]
        super().__init__(server, {"x-session-id": self.session_id, "x-player-id": self.id}, address)


class InlineServer(Caller):
    def __init__(self, nursery, folder, seed=1, **settings):
        super().__init__(self)
        folder.mkdir(exist_ok=True)
        if not isinstance(trio.lowlevel.current_clock(), trio.testing.MockClock):
            # Who had to wait for a turn would depend on how busy the machine is.
            settings = {"unshared": "time"} | settings
        self.config = Config(data_dir=folder, **settings)
        self.clock = SimulatedClock()
        self.rng = Random(seed)
        self.sockets = []
        self._nursery = nursery

    async def start(self, **settings):
        self.config = dataclasses.replace(self.config, **settings)
        self._open_files = ExitStack()
        self.store = self._open_files.enter_context(closing(self._open_store()))
        # Only the process is ever killed here, so the tests need not wait for the disk.
        self.store._writer.execute("PRAGMA synchronous = OFF")
        self.core = Core(Runtime(self.config, self.store, InlineWorkers(), self.clock, self.rng))
        self._running, self._ended = trio.CancelScope(), trio.Event()
        self._nursery.start_soon(self._run)
        await trio.testing.wait_all_tasks_blocked()

    def _open_store(self):
        file = self.config.data_dir / "tableside.db"
        if self.config.database_url is None:
            return Store(file)
        database = self._open_files.enter_context(open_postgres(self.config.database_url))
        database.create_tables()
        # As if it had died long ago. The new copy starts afresh from the database.
        with database._link.connected() as db:
            db.execute("UPDATE tableside_lease SET holder = NULL")
        copy = LocalCopy(file, database)
        assert copy.try_to_serve(False)
        return copy

    async def _run(self):
        try:
            with self._running:
                await self.core.run()
        finally:
            self._open_files.close()
            self._ended.set()

    async def crash(self):
        """Lose all that is not committed."""
        for socket in self.sockets:
            socket.connection.open = False
        self.sockets = []
        self._running.cancel()
        await self._ended.wait()

    async def restart(self, *, clean=False, down_for=0, **settings):
        if clean:
            await self.core.stop()
        await self.crash()
        await trio.sleep(down_for)
        await self.start(**settings)

    async def exchange(self, *request):
        reply = await self.core.api.handle(inline_request(*request))
        if reply.chunks:
            reply.body = b"".join([chunk async for chunk in reply.chunks])
        return Answer.of(reply)

    async def guest(self, name=None, address="127.0.0.1"):
        body = {"username": name} if name else None
        session = await Caller(self, address=address).post("/api/auth/guest", body)
        return User(self, session.ok(), address)

    async def guests(self, count):
        return [await self.guest() for _ in range(count)]
