"""Workers on this machine."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed

from sim.spread.base import Job, Result, Spread
from sim.spread.child import Lost
from sim.spread.children import TRIES, Children


class LocalSpread(Spread):
    def __init__(self, size: int) -> None:
        self.size = size
        self._children = Children()
        self._threads = ThreadPoolExecutor(size)

    def together(
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Iterator[Result | Lost]:
        for future in as_completed([self._submit(function, job, tries=1) for job in jobs]):
            yield future.result()

    def tell(self, word: str) -> None:
        self._children.tell(word)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._children.close()
        self._threads.shutdown()

    def _submit(
        self, function: Callable[[Job], Result], job: Job, tries: int = TRIES
    ) -> Future[Result | Lost]:
        return self._threads.submit(self._children.run, function, job, tries, self.on_message)
