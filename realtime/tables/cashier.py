"""Chips on their way between a table and the wallets, in the same commit as the table."""

from functools import partial

from realtime.games.chip_game import ChipGame
from realtime.games.events import Event
from realtime.players.registry import Players
from realtime.tables.table import Occupant, Table

# A hosted agent brings this many big blinds, or stakes, if the table allows it.
AGENT_STAKES = 100


class Cashier:
    def __init__(self, players: Players) -> None:
        self._wallets = players.wallets

    def buy_in(self, table: Table, game: ChipGame, seat: int, amount: int) -> list[Event]:
        player_id = table.occupant(seat).id
        table.effects.append(partial(self._wallets.withdraw, player_id, amount))
        return game.buy_in(seat, amount)

    def fund_agent(self, table: Table, game: ChipGame, seat: int) -> list[Event]:
        least, most = game.buy_in_range(seat)
        if least > most:
            return []
        amount = min(max(AGENT_STAKES * game.stake_unit(), least), most)
        table.effects.append(partial(self._wallets.issue_house_chips, amount))
        return game.buy_in(seat, amount)

    def refill_agents(self, table: Table, game: ChipGame) -> list[Event]:
        """Between hands, the house stakes again any agent that can no longer play."""
        events = []
        for seat, occupant in enumerate(table.seats):
            agent = occupant and occupant.bot and not occupant.leaving
            if agent and not game.mid_match() and game.stack(seat) < game.stake_unit():
                events += self.fund_agent(table, game, seat)
        return events

    def settle(self, table: Table, game: ChipGame) -> list[int]:
        """Take the rake and pay what is owed. Returns the seats of those who are paid off."""
        if rake := game.take_rake():
            table.effects.append(partial(self._wallets.collect_rake, rake))
        payouts = game.take_payouts()
        for payout in payouts:
            table.effects.append(partial(self._pay, table.occupant(payout.seat), payout.chips))
        return [payout.seat for payout in payouts if payout.vacates]

    def refund_all(self, table: Table, game: ChipGame) -> None:
        """Everybody gets back their stack and what they have put into an unfinished hand."""
        for seat, occupant in enumerate(table.seats):
            if occupant is not None:
                table.effects.append(partial(self._pay, occupant, game.chips_of(seat)))

    def _pay(self, occupant: Occupant, chips: int) -> None:
        if occupant.bot:
            self._wallets.retire_house_chips(chips)
        else:
            self._wallets.deposit(occupant.id, chips)
