from contextlib import suppress
from random import Random

import pytest
import trio.testing

from realtime.runtime.refusal import Refusal


async def test_a_wallet_cannot_be_overdrawn(server):
    ann, wallets = await server.guest(), server.core.players.wallets
    with pytest.raises(Refusal) as refused:
        wallets.withdraw(ann.id, 10_001)
    assert (refused.value.status, refused.value.code) == (409, "INSUFFICIENT_FUNDS")
    wallets.withdraw(ann.id, 10_000)
    assert wallets.balance(ann.id) == 0


async def test_a_refill_counts_chips_at_tables(server):
    ann, wallets = await server.guest(), server.core.players.wallets
    wallets.withdraw(ann.id, 9_400)
    with pytest.raises(Refusal) as refused:
        wallets.refill(ann.id, at_tables=400)
    assert refused.value.status == 409
    wallets.refill(ann.id, at_tables=399)
    assert wallets.balance(ann.id) + 399 == 10_000


async def test_chips_are_conserved_through_crashes_departures_and_huge_sums(server):
    rng, at_tables, users = Random(2), 0, await server.guests(3)
    for step in range(600):
        wallets, user = server.core.players.wallets, rng.choice(users)
        share = rng.randint(0, at_tables)
        match rng.randrange(8):
            case 0:
                amount = rng.randint(0, wallets.balance(user.id))
                wallets.withdraw(user.id, amount)
                at_tables += amount
            case 1:
                wallets.deposit(user.id, share)
                at_tables -= share
            case 2:
                wallets.issue_house_chips(2**66)
                at_tables += 2**66
            case 3:
                wallets.retire_house_chips(share)
                at_tables -= share
            case 4:
                wallets.collect_rake(share)
                at_tables -= share
            case 5:
                with suppress(Refusal):
                    wallets.refill(user.id, 0)
            case 6:
                users = [*users[-3:], await server.guest()]
            case 7:
                await user.post("/api/auth/logout")
        await trio.testing.wait_all_tasks_blocked()
        if step % 60 == 0:
            await server.restart()
        players = server.core.players
        ledger = players.wallets.ledger()
        assert ledger.in_wallets == sum(players.wallets.balance(p.id) for p in players.roster)
        assert ledger.issued - ledger.retired == ledger.in_wallets + ledger.rake + at_tables
    assert min(ledger.retired, ledger.rake, ledger.in_wallets) > 2**64
