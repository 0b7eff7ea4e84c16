"""Play chips: each player's balance, and the ledger that accounts for all of them.

A wallet is stored from its first change on, so a player who never bets costs nothing here.
Amounts are stored as decimal text, since they can outgrow MessagePack's 64 bits.
"""

import msgspec

from realtime.players.roster import Roster
from realtime.runtime.journal import Journal
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

STARTING_CHIPS = 10_000
REFILL_BELOW = 1_000
_TOTALS = "totals"


class Ledger(msgspec.Struct, frozen=True):
    """Always: issued - retired = in_wallets + rake + the chips at tables."""

    issued: int
    retired: int
    rake: int
    in_wallets: int


class _StoredWallet(msgspec.Struct):
    balance: str


class _StoredTotals(msgspec.Struct):
    issued: str = "0"
    retired: str = "0"
    rake: str = "0"


class Wallets:
    """Each change lands in the same commit as the rest of the command that makes it."""

    def __init__(self, journal: Journal, roster: Roster) -> None:
        self._roster = roster
        self._wallets = Records(journal, "wallet", _StoredWallet)
        self._totals = Records(journal, "ledger", _StoredTotals)
        self._balances = {key: int(wallet.balance) for key, wallet in self._wallets.items()}
        stored = self._totals.get(_TOTALS)
        totals = stored or _StoredTotals()
        self._issued = int(totals.issued)
        self._retired = int(totals.retired)
        self._rake = int(totals.rake)
        if stored is None:
            self._save_totals()

    def __len__(self) -> int:
        return len(self._balances)

    def balance(self, player_id: str) -> int:
        return self._balances.get(player_id, STARTING_CHIPS if player_id in self._roster else 0)

    def withdraw(self, player_id: str, amount: int) -> None:
        assert amount >= 0
        balance = self.balance(player_id)
        if amount > balance:
            raise Refusal(409, "INSUFFICIENT_FUNDS", f"Your wallet holds {balance} chips.")
        if amount:
            self._set(player_id, balance - amount)

    def deposit(self, player_id: str, amount: int) -> None:
        """Chips owed to a player who has been removed are retired."""
        assert amount >= 0
        if player_id in self._roster:
            self._set(player_id, self.balance(player_id) + amount)
        else:
            self.retire_house_chips(amount)

    def refill(self, player_id: str, at_tables: int) -> None:
        """Bring the wallet and the player's chips at tables, together, back to the start."""
        total = self.balance(player_id) + at_tables
        if total >= REFILL_BELOW:
            message = f"You have {total} chips. A refill is for those with under {REFILL_BELOW}."
            raise Refusal(409, "REFILL_NOT_NEEDED", message)
        self.issue_house_chips(STARTING_CHIPS - total)
        self.deposit(player_id, STARTING_CHIPS - total)

    def issue_house_chips(self, amount: int) -> None:
        self._issued += amount
        self._save_totals()

    def retire_house_chips(self, amount: int) -> None:
        self._retired += amount
        self._save_totals()

    def collect_rake(self, amount: int) -> None:
        self._rake += amount
        self._save_totals()

    def close(self, player_id: str) -> None:
        """Retire the chips of a player who is about to be removed."""
        balance = self.balance(player_id)
        self.withdraw(player_id, balance)
        self.retire_house_chips(balance)
        del self._balances[player_id]
        self._wallets.delete(player_id)

    def ledger(self) -> Ledger:
        untouched = STARTING_CHIPS * (len(self._roster) - len(self._balances))
        in_wallets = untouched + sum(self._balances.values())
        return Ledger(self._issued + untouched, self._retired, self._rake, in_wallets)

    def _set(self, player_id: str, balance: int) -> None:
        if player_id not in self._balances:
            self.issue_house_chips(STARTING_CHIPS)
        self._balances[player_id] = balance
        self._wallets.put(player_id, _StoredWallet(str(balance)))

    def _save_totals(self) -> None:
        totals = _StoredTotals(str(self._issued), str(self._retired), str(self._rake))
        self._totals.put(_TOTALS, totals)
