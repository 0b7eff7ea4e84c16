"""Who brought how many chips to a table, who took how many away, and how to settle up."""

from collections.abc import Container, Iterator, Mapping

import msgspec

MAX_ACCOUNTS = 200
# The account into which those who left longest ago are merged.
OTHERS = "others"
# Stored integers have 64 bits.
MAX_BROUGHT = 2**62
# Finding the very fewest payments takes twice as long with each further party.
MAX_EXACT_PARTIES = 12


class Account(msgspec.Struct, array_like=True, gc=False):
    bought_in: int = 0
    cashed_out: int = 0
    hands: int = 0

    def net(self, stack: int) -> int:
        return self.cashed_out + stack - self.bought_in


class Ledger(msgspec.Struct, omit_defaults=True):
    """The nets of all the accounts always sum to minus the rake."""

    accounts: dict[str, Account] = {}
    rake: int = 0

    def account(self, player_id: str) -> Account:
        return self.accounts.setdefault(player_id, Account())

    def room(self) -> int:
        return MAX_BROUGHT - sum(account.bought_in for account in self.accounts.values())

    def drop_unused(self) -> None:
        self.accounts = {id: account for id, account in self.accounts.items() if account.bought_in}

    def trim(self, seated: Container[str | None]) -> None:
        while len(self.accounts) > MAX_ACCOUNTS:
            gone = next(id for id in self.accounts if id != OTHERS and id not in seated)
            account, others = self.accounts.pop(gone), self.account(OTHERS)
            others.bought_in += account.bought_in
            others.cashed_out += account.cashed_out


def fewest_payments(nets: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """Who pays whom how much, for nets that sum to zero.

    A group whose nets sum to zero settles in one payment fewer than its size. So the fewest
    payments come from the most such groups.
    """
    owing = {party: net for party, net in nets.items() if net}
    groups = _most_groups(owing) if len(owing) <= MAX_EXACT_PARTIES else [owing]
    return [payment for group in groups for payment in _settle(group)]


def _most_groups(nets: Mapping[str, int]) -> list[dict[str, int]]:
    parties, amounts = list(nets), list(nets.values())
    # Each subset of the parties is a bit mask. `last` names the party to put last, so that the
    # running total of the subset's order touches zero as often as it can.
    size = 1 << len(parties)
    total, zeros, last = [0] * size, [0] * size, [0] * size
    for subset in range(1, size):
        members = [index for index in range(len(parties)) if subset >> index & 1]
        best = last[subset] = max(members, key=lambda index: zeros[subset ^ 1 << index])
        total[subset] = total[subset ^ 1 << best] + amounts[best]
        zeros[subset] = zeros[subset ^ 1 << best] + (total[subset] == 0)
    groups: list[dict[str, int]] = []
    subset = size - 1
    while subset:
        if total[subset] == 0:
            groups.append({})
        groups[-1][parties[last[subset]]] = amounts[last[subset]]
        subset ^= 1 << last[subset]
    return groups


def _settle(nets: Mapping[str, int]) -> Iterator[tuple[str, str, int]]:
    left = dict(nets)
    while any(left.values()):
        payer, payee = min(left, key=left.__getitem__), max(left, key=left.__getitem__)
        amount = min(-left[payer], left[payee])
        left[payer] += amount
        left[payee] -= amount
        yield payer, payee, amount
