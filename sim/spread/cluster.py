"""Workers on a Dask cluster. Its scheduler places the jobs, and runs a lost worker's again."""

import contextlib
import hashlib
import logging
import pickle
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import distributed

import realtime
import sim
from realtime.runtime.refusal import OperatorError
from sim.spread.base import Job, Result, Spread
from sim.spread.child import Lost
from sim.spread.children import TRIES, Children
from sim.spread.parcel import Parcel

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
ROLL_CALL_SECONDS = 0.5
# A worker frees a run's processes and files after this long with no job, in case it was killed.
REST_SECONDS = 30
SCHEDULER_GONE = "The cluster's scheduler has gone, or dropped the run."
SAME_VERSION = "Install this version of Tableside on its scheduler and on every worker."


class ClusterSpread(Spread):
    def __init__(self, address: str, most: int | None, files: Iterable[str | Path]) -> None:
        self._name = f"tableside-{uuid.uuid4().hex}"
        self._address = address
        self._most = most
        plugin = _Plugin(Parcel.of(files), _fingerprint())
        # Dask logs tracebacks for what we report in a line.
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            # Given no address, Dask would start a cluster. Given a bad one, it would hang.
            _untyped.comm.get_address_host_port(address, strict=False)
            self._client: Any = _untyped.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise OperatorError(f"Cannot reach a Dask scheduler at {address!r}: {error}") from None
        try:
            self._enlist(plugin)
        except BaseException:
            self.close()
            raise

    def _enlist(self, plugin: "_Plugin") -> None:
        client = self._client
        try:
            client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise OperatorError(f"The cluster at {self._address} has no workers.") from None
        try:
            client.register_plugin(plugin, self._name)
        except Exception as error:
            raise OperatorError(
                f"The cluster cannot take the run: {error!r}. {SAME_VERSION}"
            ) from None
        client.subscribe_topic(self._name, lambda event: self.on_message(pickle.loads(event[1])))
        self.on_this_machine = set(client.run(socket.gethostname).values()) == {
            socket.gethostname()
        }
        # A worker's address for each of its threads, with the workers taken in turn.
        threads = [[worker] * count for worker, count in sorted(client.nthreads().items())]
        self._places = [worker for row in zip_longest(*threads) for worker in row if worker]
        self._places = self._places[: self._most]
        self.size = len(self._places)
        if self._most:
            # Dask would run all that it was handed.
            self._jobs_ahead = 1

    def together(
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Iterator[Result | Lost]:
        # Tied to its worker, a job is not started again elsewhere.
        running = {
            self._start(function, job, 1, [worker]): worker
            for job, worker in zip(jobs, self._places, strict=False)
        }
        while running:
            time.sleep(ROLL_CALL_SECONDS)
            present = self._client.nthreads()
            for future, worker in list(running.items()):
                if future.done():
                    yield _Pending(future).result()
                elif worker not in present:
                    yield Lost(f"lost its worker, {worker}", died=True)
                else:
                    continue
                del running[future]

    def tell(self, word: str) -> None:
        self._client.run(_tell, self._name, word, on_error="ignore")

    def close(self) -> None:
        # A cluster that has gone, or never took the run, has nothing to clear up.
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def _submit(self, function: Callable[[Job], Result], job: Job) -> "_Pending":
        return _Pending(self._start(function, job, TRIES))

    def _start(
        self,
        function: Callable[[Job], Result],
        job: Job,
        tries: int,
        workers: list[str] | None = None,
    ) -> Any:
        if self._client.status != "running":
            raise OperatorError(SCHEDULER_GONE)
        # Pickled here, since Dask would look into a job for tasks of its own.
        work = pickle.dumps((function, job))
        return self._client.submit(_run, self._name, work, tries, pure=False, workers=workers)


# Most of Dask's functions have no annotations.
_untyped: Any = distributed


@dataclass
class _Pending:
    future: Any

    def result(self) -> Any:
        try:
            return self.future.result()
        except distributed.KilledWorker:
            return Lost("lost every worker that it was given to", died=True)
        except distributed.CancelledError:
            raise OperatorError(SCHEDULER_GONE) from None


class _Plugin(distributed.WorkerPlugin):
    """Dask gives a copy to each worker, and to any that joins later."""

    def __init__(self, parcel: Parcel, fingerprint: str) -> None:
        self._parcel = parcel
        self.fingerprint = fingerprint

    def setup(self, worker: distributed.Worker) -> None:
        self.children = Children(self._parcel)
        self._timer: threading.Timer | None = None

    def teardown(self, worker: distributed.Worker) -> None:
        self.children.close()

    def rest_later(self) -> None:
        timer = threading.Timer(REST_SECONDS, self.children.rest)
        timer.daemon = True
        earlier, self._timer = self._timer, timer
        timer.start()
        if earlier:
            earlier.cancel()


def _run(name: str, work: bytes, tries: int) -> Any:
    worker = _untyped.get_worker()
    plugin, task = worker.plugins[name], worker.state.tasks[worker.get_current_task()]
    if plugin.fingerprint != _fingerprint():
        raise OperatorError(f"The cluster's worker {worker.address} differs. {SAME_VERSION}")
    function, job = pickle.loads(work)
    try:
        return plugin.children.run(
            function,
            job,
            tries,
            on_message=lambda message: worker.log_event(name, pickle.dumps(message)),
            # The scheduler cancels the tasks of a client that has gone.
            wanted=lambda: task.state != "cancelled",
        )
    finally:
        plugin.rest_later()


def _tell(name: str, word: str, dask_worker: Any) -> None:
    dask_worker.plugins[name].children.tell(word)


@cache
def _fingerprint() -> str:
    """Other code would give a seed another result."""
    digest = hashlib.sha256()
    for package in (realtime, sim):
        for file in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()
