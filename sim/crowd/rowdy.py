"""A sitting with a host who loses badly, players who dodge, and people who walk away."""

import trio

from realtime.client.session import Session
from realtime.runtime.instants import HOUR
from sim import invariants
from sim.crowd.churn import ChurningSitting, Mischief, pause
from sim.crowd.tab import Mode
from sim.crowd.table import attempt
from sim.invariants.fairness import Screen, longest_wait
from sim.invariants.secrecy import Json
from sim.invariants.tables import Viewer

MOVES_APART = 12
# Past the longest wait that any table's rules allow.
CLOSED_TAB_SECONDS = 200
CHECK_SECONDS = 5
# Past the hour for which an idle table is kept, and within the hours that a replay allows.
DESERTED_SECONDS = (1.1 * HOUR, 3 * HOUR)


class RowdySitting(ChurningSitting):
    """Every tab is lean, as the web client is, and so has views for its `Screen` to judge."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settings, self._turn_seconds = self._rng.choice(self.script.turn_timers)
        self._playing = trio.CancelScope()
        self._one_absence = trio.Lock()

    def choose_mode(self) -> Mode:
        return "lean"

    async def carry_on(self) -> None:
        with self._playing:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self.disturb, nursery, self._misconduct(), MOVES_APART)
                await super().carry_on()
                nursery.cancel_scope.cancel()
        if self._playing.cancelled_caught:
            is_pending = await self.table.ask_to_end()
            self._count("end that waited for the hand" if is_pending else "end at once")
            await self.table.has_ended_within(self.stage.stuck_seconds)

    def _misconduct(self) -> dict[Mischief, float]:
        chips, is_simulated = self.script.chips, self.stage.time_is_simulated
        return {
            self._kick_when_behind: 3 if chips else 1,
            self._end_when_behind: 1.5 if chips else 0.5,
            self._leave_when_behind: 0 if chips else 1,
            self._come_back_short: 2 if chips else 0,
            self._dodge_the_blind: 3 if chips else 0,
            # In real time it would leave most tables standing still.
            self._close_a_tab: 3 if is_simulated else 0.1,
            self._desert: 1 if is_simulated and not chips else 0,
        }

    async def _kick_when_behind(self) -> None:
        table = self.table
        async with self._borrow(self._all_but_the_host()) as rivals:
            if not (rivals and self._is_behind(table.host) and self._can_spare_a_player()):
                return
            viewer = table.seated[rivals[0]]
            viewer.going = viewer.kicked = True
            table.leavers += 1
            await table.once(table.do(table.host, "kick", {"playerId": viewer.player_id}), 400)
            had_to_wait = await self._until_seat_is_free(viewer)
            self._count("kick that waited for the hand" if had_to_wait else "kick at once")
            del table.seated[rivals[0]]
            self._close_tabs(self._tabs_of(viewer))
        await self._refill()

    async def _end_when_behind(self) -> None:
        if self._is_behind(self.table.host):
            self._playing.cancel()

    async def _leave_when_behind(self) -> None:
        async with self._borrow(
            [p for p in self._all_but_the_host() if self._is_behind(p)]
        ) as losers:
            if losers and self._can_spare_a_player():
                self._count("left a losing game")
                await self._walk_out(losers[0])

    async def _come_back_short(self) -> None:
        """Take a stack off the table, and try to sit again with the table's minimum."""
        table, least = self.table, self.script.top_up
        async with self._borrow(self._all_but_the_host()) as players, self._seating:
            if not (players and self._can_spare_a_player()):
                return
            [player] = players
            viewer, before = table.seated[player], await _balance(player)
            await self._walk_out(player)
            await self._until_seat_is_free(viewer)
            took = await _balance(player) - before
            assert viewer.seat is not None
            if await attempt(table.sit(player, viewer.seat, chips=least), 400, 409) != 200:
                self._count("short buy-in refused")
            elif least < min(took, self.script.buy_in or 0):
                detail = f"{viewer} left with {took} chips and came back with {least}"
                table.witness.violate(invariants.NO_SHORT_RETURN, detail)
            self.open_missing_tabs()
        await self._refill()

    async def _dodge_the_blind(self) -> None:
        """Sit out when next after the big blind, and come back once it has passed."""
        table, view = self.table, self._view_of(self.table.host)
        if view is None or view.get("bigBlindSeat") is None:
            return
        next_seat = (view["bigBlindSeat"] + 1) % len(self.script.seats)
        async with self._borrow([p for p, v in table.seated.items() if v.seat == next_seat]) as due:
            for player in due:
                await table.do(player, "sit-out")
                with trio.move_on_after(self.stage.stuck_seconds / 4):
                    while (await self._look_as_host())["handNumber"] == view["handNumber"]:
                        await trio.sleep(pause(self.stage, 3))
                await table.do(player, "sit-in")
                if (await self._look_as_host())["places"][next_seat]["waitingForBlind"]:
                    self._count("dodger made to wait for the blind")
                    if self._rng.random() < 0.5:
                        await table.do(player, "post-blind")

    async def _close_a_tab(self) -> None:
        if self._one_absence.locked():
            return
        async with self._one_absence, self._borrow(list(self.table.seated)) as players:
            for player in players:
                viewer = self.table.seated[player]
                for tab in self._tabs_of(viewer):
                    tab.stay_away(CLOSED_TAB_SECONDS)
                self._count("closed tab")
                await self._wait_for(viewer)

    async def _wait_for(self, absent: Viewer) -> None:
        """The others call the clock when they may, and see how long they are kept waiting."""
        assert absent.seat is not None
        allowed = longest_wait(self._turn_seconds, chips=self.script.chips)
        gone_at, has_waited = trio.current_time(), False
        time_since = self.stage.standstills.running_seconds_since
        with trio.move_on_after(CLOSED_TAB_SECONDS):
            while True:
                await trio.sleep(CHECK_SECONDS)
                # The crowd may send a host's command in their name, which counts as being back.
                gone_at = max(gone_at, self.table.last_command_at.get(absent.player_id, 0))
                for player in [p for p, v in self.table.seated.items() if not v.going]:
                    screen = self._screen_of(player)
                    if screen is None or screen.view is None:
                        continue
                    waited = screen.check_wait(absent.seat, gone_at, allowed, time_since)
                    if waited and not has_waited:
                        has_waited = True
                        self._count("wait for an absent player")
                    if screen.view["table"]["mayCallClock"]:
                        await attempt(self.table.do(player, "call-clock"), 403, 409)
                        self._count("called clock")
                        break

    async def _desert(self) -> None:
        """Everybody closes their tabs for hours, and the game must still be there."""
        if self._one_absence.locked():
            return
        async with self._one_absence:
            seconds = self._rng.uniform(*DESERTED_SECONDS)
            self.progress.paused_until = trio.current_time() + seconds
            for tab in self.tabs:
                tab.stay_away(seconds)
            await trio.sleep(seconds)
            self._count("game deserted for hours")

    async def _until_seat_is_free(self, viewer: Viewer) -> bool:
        """True if it was not free at once."""
        had_to_wait = False
        while viewer.player_id in _seated_ids(await self._look_as_host()):
            had_to_wait = True
            await trio.sleep(pause(self.stage, 4))
        return had_to_wait

    async def _look_as_host(self) -> Json:
        return await self.table.look(self.table.host, self.table.seated[self.table.host])

    def _screen_of(self, player: Session) -> Screen | None:
        """Of the player's first tab, since a second may have stopped reading."""
        viewer = self.table.seated.get(player)
        return next((tab.screen for tab in self.tabs if tab.viewer is viewer), None)

    def _view_of(self, player: Session) -> Json | None:
        screen = self._screen_of(player)
        return screen.view if screen else None

    def _is_behind(self, player: Session) -> bool:
        view = self._view_of(player)
        return view is not None and not view["table"]["finished"] and self.script.is_behind(view)

    def _count(self, situation: str) -> None:
        self.stage.reached[situation] += 1


async def _balance(player: Session) -> int:
    balance: int = (await player.get("/api/wallet"))["balance"]
    return balance


def _seated_ids(view: Json) -> list[str | None]:
    players = view["players"]
    return list(players.values() if isinstance(players, dict) else players)
