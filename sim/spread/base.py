"""What `replay`, `duel` and `load` can ask of their workers, wherever those are."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Protocol, Self, TypeVar

from sim.spread.child import Lost

Job = TypeVar("Job")
Result = TypeVar("Result")


class Pending(Protocol):
    def result(self) -> Any: ...


class Spread(ABC):
    # How many jobs run at once.
    size: int
    # Whether every worker can reach this machine's loopback.
    on_this_machine = True
    # Is given what jobs `say`, in another thread.
    on_message: Callable[[Any], object] = staticmethod(lambda message: None)
    # Jobs handed out for each process, so that one slow job leaves none of the others idle.
    _jobs_ahead = 64

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Iterator[tuple[Job, Result | Lost]]:
        """Yield each job with its result, in the order of `jobs`.

        A job whose worker is lost runs again, so `function` must change nothing. It must be at the
        top level of a module, and jobs and results must pickle.
        """
        started = ((job, self._submit(function, job)) for job in jobs)
        waiting = deque(islice(started, self._jobs_ahead * self.size))
        while waiting:
            job, pending = waiting.popleft()
            yield job, pending.result()
            waiting.extend(islice(started, 1))

    @abstractmethod
    def together(
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Iterator[Result | Lost]:
        """Run up to `size` jobs at the same time, each only once. Yield results as they come."""

    @abstractmethod
    def tell(self, word: str) -> None:
        """Pass a word to each job, running or yet to start, for `inside.listen`."""

    @abstractmethod
    def close(self) -> None:
        """End every job at once."""

    @abstractmethod
    def _submit(self, function: Callable[[Job], Result], job: Job) -> Pending: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
