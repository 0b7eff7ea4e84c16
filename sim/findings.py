"""What a run has counted, and what it has found wrong."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from realtime.client.errors import ClientError, Refused
from realtime.runtime.refusal import OperatorError

# One fault is usually found many times over.
KEPT = 50

RATE_LIMIT_ADVICE = (
    "The server limits what one address may do, and every bot has the same address. "
    "Start it with --no-rate-limits for this test."
)


class Violation(msgspec.Struct):
    invariant: str
    detail: str


class Findings(msgspec.Struct):
    """A violation is a broken promise. An error is anything else that kept a bot from playing."""

    moves: int = 0
    games: int = 0
    # The games and competitions that have ended, by kind.
    finished: dict[str, int] = {}
    errors: int = 0
    error_messages: list[str] = []
    violations: list[Violation] = []

    @property
    def ok(self) -> bool:
        return not self.errors and not self.violations

    def finish(self, kind: str) -> None:
        self.games += 1
        self.finished[kind] = self.finished.get(kind, 0) + 1

    def violate(self, invariant: str, detail: str) -> None:
        violation = Violation(invariant, detail)
        if len(self.violations) < KEPT and violation not in self.violations:
            self.violations.append(violation)

    def error(self, message: str) -> None:
        self.errors += 1
        self._keep(message)

    def failed(self, error: BaseException) -> None:
        for leaf in leaves(error):
            if isinstance(leaf, Refused) and leaf.status == 429:
                self.error(f"{RATE_LIMIT_ADVICE} It said: {leaf}")
            else:
                self.error(
                    str(leaf) if isinstance(leaf, ClientError | OperatorError) else repr(leaf)
                )

    def add(self, other: "Findings") -> None:
        self.moves += other.moves
        self.games += other.games
        self.finished = dict(Counter(self.finished) + Counter(other.finished))
        self.errors += other.errors
        for message in other.error_messages:
            self._keep(message)
        for violation in other.violations:
            self.violate(violation.invariant, violation.detail)

    def take(self) -> "Findings":
        """Hand everything over, and start again from nothing."""
        taken = msgspec.structs.replace(self)
        self.moves = self.games = self.errors = 0
        self.finished, self.error_messages, self.violations = {}, [], []
        return taken

    def problems(self) -> list[str]:
        broken = [f"Broken: {item.invariant}. {item.detail}" for item in self.violations]
        return broken + [f"Error: {message}" for message in self.error_messages]

    def __str__(self) -> str:
        return (
            f"{self.moves:,} moves, {self.games:,} games, {self.errors:,} errors, "
            f"{len(self.violations)} violations"
        )

    def _keep(self, message: str) -> None:
        if len(self.error_messages) < KEPT and message not in self.error_messages:
            self.error_messages.append(message)


def leaves(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from leaves(inner)
    else:
        yield error
