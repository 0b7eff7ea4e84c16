"""Calling a bot's `act`: strictly, or so that none of its mistakes ends its play."""

import logging
import threading
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random
from typing import Any

import msgspec
import trio

from realtime.client.botfile import Act, BadBot
from realtime.games.actions import Action, match_action, random_action

log = logging.getLogger(__name__)

View = dict[str, Any]
# From a view that has a prompt, to the action that answers it.
Decide = Callable[[View], Awaitable[Action]]

MOVE_SECONDS = 20.0
# Python cannot end a thread, so each call that never returns is a leak.
MOST_STUCK_CALLS = 8


def own_copy(view: View) -> View:
    """The view is the bot's to change."""
    copy: View = msgspec.json.decode(msgspec.json.encode(view))
    return copy


async def decide_strictly(act: Act, view: View) -> Action:
    """Whatever `act` raises comes out."""
    view = own_copy(view)
    action = await trio.to_thread.run_sync(act, view, view["prompt"], abandon_on_cancel=True)
    if not isinstance(action, dict):
        raise BadBot(f"act must return an action, which is a dict, and not {action!r}.")
    return action


class Forgiving:
    """Plays a plain move for an `act` that raises, takes too long, or answers illegally.

    Its tables take turns at `act`, so a bot needs no locks for its globals.
    """

    def __init__(self, act: Act, move_seconds: float = MOVE_SECONDS) -> None:
        self.mistakes = 0
        self._act = act
        self._move_seconds = move_seconds
        self._turn = trio.Lock()
        self._threads: set[threading.Thread] = set()

    async def decide(self, view: View) -> Action:
        legal = view["prompt"]["legal"]
        async with self._turn:
            if len(self._threads) >= MOST_STUCK_CALLS:
                raise BadBot(f"{MOST_STUCK_CALLS} calls of act have never returned.")
            outcome: Action | BaseException = BadBot(f"act took over {self._move_seconds:g} s.")
            with trio.move_on_after(self._move_seconds):
                outcome = await self.run(partial(self._ask, own_copy(view), legal))
        if not isinstance(outcome, BaseException):
            return outcome
        self._report(outcome, view)
        return plain_move(legal)

    async def run(self, ask: Callable[[], Action | BaseException]) -> Action | BaseException:
        return await trio.to_thread.run_sync(ask, abandon_on_cancel=True)

    def _ask(self, view: View, legal: list[Action]) -> Action | BaseException:
        self._threads.add(threading.current_thread())
        try:
            answer = self._act(view, view["prompt"])
            # As the server would read it: a tuple is a list, for instance.
            sent = msgspec.json.decode(msgspec.json.encode(answer))
            action = match_action(sent, legal) if isinstance(sent, dict) else None
            return action or BadBot(f"act returned {answer!r:.200}, which is illegal.")
        except BaseException as error:
            return error
        finally:
            self._threads.discard(threading.current_thread())

    def _report(self, error: BaseException, view: View) -> None:
        """Ever more seldom, so that a broken bot cannot fill a disk."""
        self.mistakes += 1
        if self.mistakes <= 10 or self.mistakes.bit_count() == 1:
            is_ours = isinstance(error, BadBot)
            log.warning(
                "Mistake %d, at table %s: %s A plain move was played instead.",
                self.mistakes,
                view["tableId"],
                error if is_ours else f"act raised {type(error).__name__}.",
                exc_info=None if is_ours else error,
            )


def plain_move(legal: list[Action]) -> Action:
    """One that puts in no chips, where there is a choice."""
    cautious = [entry for type in ("check", "fold") for entry in legal if entry.get("type") == type]
    return cautious[0] if cautious else random_action(legal, Random())
