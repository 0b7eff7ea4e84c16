"""Carrying out what a change does outside its table, in the same commit."""

import logging
from collections import deque
from collections.abc import Iterable

from realtime.directory.history import History
from realtime.directory.links import Links
from realtime.engine.bots import BotTurns
from realtime.players.registry import Players
from realtime.players.results import CashSession, Result
from realtime.runtime.context import Runtime
from realtime.table import effects
from realtime.table.effects import Effect
from realtime.table.reports import Report
from realtime.table.state import TableRecord
from realtime.table.view import CHIPS_OF_BANK

log = logging.getLogger(__name__)


class Effects:
    def __init__(
        self, runtime: Runtime, players: Players, links: Links, history: History, bots: BotTurns
    ) -> None:
        self._runtime = runtime
        self._wallets = players.wallets
        self._results = players.results
        self._links = links
        self._history = history
        self._bots = bots
        self.reports: deque[tuple[TableRecord, Report]] = deque()

    def apply(self, table: TableRecord, all_effects: Iterable[Effect]) -> None:
        for effect in all_effects:
            match effect:
                case effects.BringChips() | effects.ReturnChips() | effects.CollectRake():
                    if table.bank == "wallets":
                        self._move_chips(effect)
                case effects.RecordResult(player_id, game_id, seat, won, reason, details):
                    now = self._runtime.clock.now()
                    result = Result(game_id, table.game_type, now, seat, won, details, reason)
                    self._results.record(player_id, result)
                case effects.RecordSession(player_id, hands, net):
                    table_key, now = f"{table.id}/{table.created_at}", self._runtime.clock.now()
                    chips = CHIPS_OF_BANK[table.bank]
                    session = CashSession(table_key, table.game_type, now, hands, net, chips)
                    self._results.record(player_id, session)
                case effects.SpendLink(key, player_id):
                    self._links.spend(key, player_id)
                case effects.WithdrawInvite(player_id):
                    if invite := self._links.invite_for(player_id, table.id):
                        self._links.remove(invite.key)
                case effects.DropLinks():
                    self._links.remove_all(table.id, has_ended=False)
                case effects.RecordPlayer(player_id):
                    self._history.add_player(table.id, player_id)
                    self._results.note_tables(player_id, [table.id])
                case effects.PastHand():
                    self._history.add_hand(table, effect)
                case effects.Search():
                    self._bots.search(table.id, effect)
                case effects.ReportIllegalBot():
                    log.error("A bot of %s chose an illegal action", table.game_type)
                case _:
                    self.reports.append((table, effect))

    def _move_chips(
        self, effect: effects.BringChips | effects.ReturnChips | effects.CollectRake
    ) -> None:
        wallets = self._wallets
        match effect:
            case effects.BringChips(owner, chips) if owner.bot:
                wallets.issue_house_chips(chips)
            case effects.BringChips(owner, chips):
                wallets.withdraw(owner.id, chips)
            case effects.ReturnChips(owner, chips) if owner.bot:
                wallets.retire_house_chips(chips)
            case effects.ReturnChips(owner, chips):
                wallets.deposit(owner.id, chips)
            case effects.CollectRake(chips):
                wallets.collect_rake(chips)
