"""The child processes of one run, in the command itself or in one Dask worker."""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from sim.spread.child import Child, Lost
from sim.spread.parcel import Parcel

Job = TypeVar("Job")
Result = TypeVar("Result")

# A job that ends this many processes is itself the cause.
TRIES = 3


class Children:
    """Any thread may call these methods. A child is kept for the next job: starting one is slow."""

    def __init__(self, parcel: Parcel | None = None) -> None:
        self._parcel = parcel
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._told: list[str] = []
        self._closed = False

    def run(
        self,
        function: Callable[[Job], Result],
        job: Job,
        tries: int,
        on_message: Callable[[Any], object],
        wanted: Callable[[], bool] = lambda: True,
    ) -> Result | Lost:
        result: Result | Lost = Lost("was called off")
        for _ in range(tries):
            if not wanted() or (child := self._borrow()) is None:
                break
            try:
                result = child.run(function, job, on_message, wanted)
            finally:
                self._give_back(child)
            if not (isinstance(result, Lost) and result.died):
                break
        return result

    def tell(self, word: str) -> None:
        with self._lock:
            self._told.append(word)
            for child in self._busy:
                child.tell(word)

    def rest(self) -> None:
        """Free what no job is using. A later job starts afresh."""
        with self._lock:
            while self._idle:
                self._idle.pop().close()
            if self._folder and (self._closed or not self._busy):
                self._folder.cleanup()
                self._folder = None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._busy:
                child.kill()
        self.rest()

    def _borrow(self) -> Child | None:
        with self._lock:
            if self._closed:
                return None
            child = self._idle.pop() if self._idle else self._start()
            self._busy.add(child)
            for word in self._told:
                child.tell(word)
            return child

    def _start(self) -> Child:
        if self._parcel is None:
            return Child()
        if self._folder is None:
            self._folder = tempfile.TemporaryDirectory(
                prefix="tableside-", ignore_cleanup_errors=True
            )
            self._parcel.unpack(Path(self._folder.name))
        root = Path(self._folder.name)
        return Child(self._parcel.working_folder(root), self._parcel.paths(root))

    def _give_back(self, child: Child) -> None:
        with self._lock:
            self._busy.remove(child)
            if child.usable and not self._closed:
                self._idle.append(child)
            else:
                child.close()
