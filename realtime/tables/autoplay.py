"""What the server does unasked: bots' moves, time-outs, and the next deal at a table with chips."""

import logging
from collections.abc import Callable, Sequence
from random import Random
from typing import NoReturn

import trio

from realtime.games.actions import Action, match_action, random_action
from realtime.games.game import Bot, Strategy, View
from realtime.runtime.clock import HOUR
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.pacing import Pacer
from realtime.runtime.workers import Busy
from realtime.tables.referee import Referee
from realtime.tables.table import Author, Prompt, Table

log = logging.getLogger(__name__)

SEARCH_SECONDS = 2.0
REPLY_WAIT_SECONDS = 5.0
# Somebody who polls a table's state counts as watching it for this long.
LOOK_SECONDS = 60.0


def _search(strategy: Strategy, view: View, legal: Sequence[Action], seed: int) -> Action:
    return strategy(view, legal, Random(seed))


def _server_seat(table: Table) -> int | None:
    """A seat that is due and that the server plays, unless no human is left to play for."""
    for seat in table.prompts:
        occupant = table.occupant(seat)
        if occupant.bot or occupant.absent or occupant.leaving:
            paused = not table.chips and all(human.absent for _, human in table.humans())
            return None if paused else seat
    return None


class Autoplay:
    def __init__(self, runtime: Runtime, referee: Referee) -> None:
        self._runtime = runtime
        self._referee = referee
        self._ready: dict[str, None] = {}
        self._idle = trio.lowlevel.ParkingLot()
        self._time_outs = self._timer(self._time_out)
        self._deals = self._timer(self._deal)
        referee.after_change.append(self.schedule)
        referee.after_close.append(self._forget)

    def schedule(self, table: Table) -> None:
        """Arrange whatever the table now waits for. Calling it again does no harm."""
        if _server_seat(table) is not None:
            self._ready[table.id] = None
            self._idle.unpark()
        elif table.resting is not None:
            self._wake_replies(table)
        if not table.dealt_to:
            self._time_outs.cancel(table.id)
            if self._should_deal(table):
                self._deals.set(table.id, table.deal_due)
        elif table.game.turn_seconds() is not None:
            dues = [prompt.due for prompt in table.prompts.values() if prompt.due is not None]
            if dues:
                self._time_outs.set(table.id, min(dues))

    async def until_a_human_is_due(self, table: Table) -> None:
        if not table.closed and _server_seat(table) is not None:
            table.resting = table.resting or trio.Event()
            with trio.move_on_after(REPLY_WAIT_SECONDS):
                await table.resting.wait()

    async def run(self) -> None:
        async with trio.open_nursery() as self._searches:
            self._searches.start_soon(self._time_outs.run)
            self._searches.start_soon(self._deals.run)
            await self._play_forever()

    def statistics(self) -> dict[str, int]:
        return {"turn_timers": len(self._time_outs), "deal_timers": len(self._deals)}

    def _timer(self, step: Callable[[Table], None]) -> Deadlines[str]:
        return Deadlines(trio.current_time, lambda table_id: self._referee.attempt(table_id, step))

    async def _play_forever(self) -> NoReturn:
        pacer = Pacer(8)
        while True:
            while not self._ready:
                await self._idle.park()
            ready, self._ready = self._ready, {}
            for table_id in ready:
                self._referee.attempt(table_id, self._play)
                await pacer.step()

    def _play(self, table: Table) -> None:
        seat = _server_seat(table)
        if seat is None:
            return
        occupant, prompt, game = table.occupant(seat), table.prompts[seat], table.game
        if occupant.leaving:
            self._move(table, seat, game.default_action(seat, self._runtime.rng), Author.SERVER)
            return
        bot = game.bots.get(occupant.bot or game.stand_in, game.bots["basic"])
        if bot.search is None or len(prompt.legal) == 1:
            self._move(table, seat, self._choose(table, seat, bot), Author.SERVER)
        elif not prompt.thinking:
            prompt.thinking = True
            self._searches.start_soon(self._think, table, seat, prompt, bot, game.view(seat))

    def _choose(self, table: Table, seat: int, bot: Bot) -> Action:
        return bot.choose(table.game.view(seat), table.prompts[seat].legal, self._runtime.rng)

    async def _think(self, table: Table, seat: int, prompt: Prompt, bot: Bot, view: View) -> None:
        found = None
        seed = self._runtime.rng.getrandbits(64)
        assert bot.search is not None
        with trio.move_on_after(SEARCH_SECONDS):
            try:
                found = await self._runtime.workers.in_process(
                    _search, bot.search, view, prompt.legal, seed
                )
            except Busy:
                pass
            except Exception:
                log.exception("A bot's search failed at table %s", table.id)
        prompt.thinking = False

        def finish(table: Table) -> None:
            # The player may have come back, or the clock run out, meanwhile.
            if table.prompts.get(seat) is prompt and _server_seat(table) == seat:
                self._move(table, seat, found or self._choose(table, seat, bot), Author.SERVER)
            else:
                self.schedule(table)

        self._referee.attempt(table.id, finish)

    def _move(self, table: Table, seat: int, action: Action, author: Author) -> None:
        legal = table.prompts[seat].legal
        matched = match_action(action, legal)
        if matched is None:
            log.error("A bot of %s chose an illegal action", table.game_type)
            matched = random_action(legal, self._runtime.rng)
        self._referee.move(table, seat, matched, author)

    def _time_out(self, table: Table) -> None:
        if not table.chips and all(human.away for _, human in table.humans()):
            return
        now = trio.current_time()
        for seat, prompt in table.prompts.items():
            if prompt.due is not None and prompt.due <= now:
                action = table.game.default_action(seat, self._runtime.rng)
                self._move(table, seat, action, Author.TIME_OUT)
                return
        self.schedule(table)

    def _should_deal(self, table: Table) -> bool:
        game = table.chips
        if game is None:
            return table.status == "playing" and not table.finished
        seats = game.next_players()
        if not seats:
            return False
        if table.watchers or any(
            seat in seats and not human.leaving for seat, human in table.humans()
        ):
            return True
        # A match is finished for those who have left it too, but bots do not play on for ever.
        lately = self._runtime.clock.now() - HOUR
        if game.mid_match() and any(human.active_at > lately for _, human in table.humans()):
            return True
        return trio.current_time() - table.looked_at < LOOK_SECONDS

    def _deal(self, table: Table) -> None:
        if not table.dealt_to and self._should_deal(table):
            self._referee.deal(table)

    def _wake_replies(self, table: Table) -> None:
        if table.resting is not None:
            table.resting.set()
            table.resting = None

    def _forget(self, table: Table) -> None:
        self._time_outs.cancel(table.id)
        self._deals.cancel(table.id)
        self._wake_replies(table)
