"""The tabletop as one part of the server: provisioning, storage and the relay."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, TypeVarTuple

import trio

from realtime.players.sanctions import Sanctions
from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR, MINUTE
from realtime.runtime.rate_limit import Quota
from realtime.runtime.refusal import Refusal
from realtime.tabletop import limits
from realtime.tabletop.errors import Fault
from realtime.tabletop.files import draft_upload
from realtime.tabletop.names import roll_name
from realtime.tabletop.preparing import Prepared, prepare
from realtime.tabletop.registry import Registry
from realtime.tabletop.relay import Relay

Args = TypeVarTuple("Args")
Result = TypeVar("Result")

NAME_ROLLS = 8
EVERYBODY = "everybody"


class LobbySummary(NamedTuple):
    """`name` is the only key to the table: show it to nobody but the operator."""

    name: str
    sockets: int
    size: int
    expires_at: float | None


class Lobbies:
    def __init__(self, runtime: Runtime, sanctions: Sanctions) -> None:
        self._runtime = runtime
        self._registry = Registry(runtime)
        self._lobby_store = self._registry.lobby_store
        self.relay = Relay(runtime, self._registry, sanctions)
        self.requests = runtime.rate_limit(limits.REQUESTS_PER_MINUTE, MINUTE, "requests")
        self._provisions = runtime.rate_limit(limits.LOBBIES_PER_HOUR, HOUR, "new lobbies")
        self._share_of_provisions = Quota(
            limits.LOBBIES_PER_HOUR_PER_ADDRESS,
            HOUR,
            "new lobbies from this address",
            enabled=runtime.shares("space"),
        )

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._registry.run)
            nursery.start_soon(self.relay.run)

    def statistics(self) -> dict[str, int]:
        return {
            "lobbies": len(self._registry.tables),
            "lobbies_stored": len(self._lobby_store.entries),
            "relay_sockets": sum(len(live.outlets) for live in self.relay.live_lobbies.values()),
        }

    async def checkpoint(self) -> None:
        await self._registry.lobby_log.checkpoint()

    def in_memory(self) -> list[LobbySummary]:
        live_lobbies, entries = self.relay.live_lobbies, self._lobby_store.entries
        return [
            LobbySummary(
                name=name,
                sockets=len(live_lobbies[name].outlets) if name in live_lobbies else 0,
                size=table.size,
                expires_at=entries[name].expires_at,
            )
            for name, table in self._registry.tables.items()
        ]

    def end(self, name: str) -> None:
        """Close a lobby's sockets, and delete its table."""
        if not self._lobby_store.open_table(name):
            raise Refusal(404, "LOBBY_NOT_FOUND", "There is no such tabletop.")
        if live := self.relay.live_lobbies.get(name):
            live.end()
        self._lobby_store.expire(name)

    async def draft(self, body: bytes, address: str) -> bytes:
        return await self._read(address, draft_upload, body)

    async def dry_run(self, body: bytes, address: str) -> Prepared:
        now, seed = self._runtime.clock.now(), self._runtime.rng.getrandbits(256)
        spare_name = self._spare_name()
        prepared = await self._read(address, prepare, body, spare_name, now, seed)
        if not prepared.name:
            raise Fault("no_lobby_name", "No free name turned up. Send one of your own in `lobby`.")
        self._check_free(prepared.name)
        return prepared

    async def provision(self, body: bytes, address: str) -> Prepared:
        """The table goes straight to disk, and stays there until somebody joins."""
        prepared = await self.dry_run(body, address)
        self._lobby_store.check_room(address, len(prepared.snapshot) + len(prepared.manifest))
        self._share_of_provisions.check(address)
        self._provisions.check(EVERYBODY)
        staged = self._lobby_store.blobs.staged
        async with staged(prepared.snapshot) as table, staged(prepared.manifest) as manifest:
            # A large table takes several commits to write, so the name may have gone meanwhile.
            self._check_free(prepared.name)
            self._share_of_provisions.check(address)
            self._provisions.spend(EVERYBODY)
            self._share_of_provisions.note(address)
            self._lobby_store.create(prepared.name, address, table, manifest, prepared.expires_at)
        return prepared

    def manifest(self, name: str) -> bytes:
        return self._lobby_store.manifest(name.strip().lower())

    async def _read(
        self, address: str, function: Callable[[bytes, *Args], Result], body: bytes, *args: *Args
    ) -> Result:
        """A large body goes to a worker process, so that it holds up no other table."""
        if len(body) > limits.SMALL_BODY_BYTES:
            return await self._runtime.in_process(address, function, body, *args)
        return function(body, *args)

    def _check_free(self, name: str) -> None:
        if self._lobby_store.open_table(name):
            message = f"`lobby` {name!r} is in use. Choose another, or omit it."
            raise Fault("lobby_taken", message, {"lobby": name})

    def _spare_name(self) -> str:
        """A random name that is free, or an empty one."""
        names = (roll_name(self._runtime.rng) for _ in range(NAME_ROLLS))
        return next((name for name in names if name not in self._lobby_store.entries), "")
