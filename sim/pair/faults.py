"""What can befall the server that serves.

Each fault is a `with` block, whose body runs as soon as a server serves again. What the fault
broke is then mended. All of it blocks.
"""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sim.pair.database import ReplicatedDatabase
from sim.pair.servers import Pair


@contextmanager
def kill(pair: Pair) -> Iterator[None]:
    victim = pair.active.server
    victim.kill()
    pair.await_takeover()
    yield
    victim.start()


@contextmanager
def freeze(pair: Pair) -> Iterator[None]:
    """It wakes with its old tables in memory, and with unread moves in its sockets."""
    pid = pair.active.server.pid
    os.kill(pid, signal.SIGSTOP)
    try:
        pair.await_takeover()
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@contextmanager
def silence(pair: Pair) -> Iterator[None]:
    """Its cable carries nothing and closes nothing. What it sent meanwhile arrives late."""
    cable = pair.active.cable
    cable.freeze()
    try:
        pair.await_takeover()
        yield
    finally:
        cable.thaw()


@contextmanager
def hiccup(pair: Pair, seconds: float) -> Iterator[None]:
    """A silence that the lease outlasts, as a rule, so the same server goes on."""
    pair.active.cable.freeze()
    time.sleep(seconds)
    pair.active.cable.thaw()
    pair.settle()
    yield


@contextmanager
def deploy(pair: Pair) -> Iterator[None]:
    """A new process replaces the standby and takes over. Then the old server is replaced."""
    pair.standby.server.stop()
    pair.standby.server.start("--take-over")
    pair.await_takeover()
    yield
    pair.standby.server.stop()
    pair.standby.server.start()


@contextmanager
def reset(pair: Pair, silent_seconds: float) -> Iterator[None]:
    """The silence before it leaves a commit in doubt, as a rule."""
    pair.active.cable.freeze()
    time.sleep(silent_seconds)
    pair.active.cable.restart()
    pair.settle()
    yield


@contextmanager
def restart_proxy(pair: Pair) -> Iterator[None]:
    pair.proxy.restart()
    pair.settle()
    yield


@contextmanager
def restart_database(pair: Pair, database: ReplicatedDatabase, *, crash: bool) -> Iterator[None]:
    database.restart(crash=crash)
    pair.settle()
    yield


@contextmanager
def promote_replica(pair: Pair, database: ReplicatedDatabase) -> Iterator[None]:
    database.promote_replica()
    pair.settle()
    yield
