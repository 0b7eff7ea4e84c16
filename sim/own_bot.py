"""A user's bot file, as the crowd's way to choose its moves."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from realtime.client.botfile import Act, BadBot, load_bot
from realtime.games.actions import Action, match_action
from sim.findings import Findings
from sim.invariants.secrecy import Json

# Every other bot of the process waits meanwhile.
MOVE_SECONDS = 10


class _TooSlow(BaseException):
    """Not an `Exception`, which the bot might catch."""


class OwnBot:
    """After its first fault it is asked no more, and the simulator finishes the games."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._has_failed = False

    def load(self) -> Act:
        """One for each seat, with globals of its own. Raises `BadBot`."""
        return load_bot(self._path)

    def ask(self, act: Act, view: Json, findings: Findings) -> Action | None:
        if self._has_failed:
            return None
        # The view is the bot's to change.
        copy = msgspec.json.decode(msgspec.json.encode(view))
        try:
            with _time_limit():
                answer = act(copy, copy["prompt"])
            if not isinstance(answer, dict) or not (
                action := match_action(answer, view["prompt"]["legal"])
            ):
                raise BadBot(f"returned {answer!r:.200}, which is not a legal action")
            return action
        except _TooSlow:
            fault = f"took over {MOVE_SECONDS} s for a move"
        except BadBot as error:
            fault = str(error)
        except (Exception, SystemExit) as error:
            fault = f"raised {error!r:.200}"
        self._has_failed = True
        findings.error(f"The bot {self._path.name} {fault}.")
        return None


@contextmanager
def _time_limit() -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _TooSlow

    handler = signal.signal(signal.SIGALRM, interrupt)
    timer = signal.setitimer(signal.ITIMER_REAL, MOVE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
