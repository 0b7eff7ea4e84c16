"""What holds after any commands in any order."""

from random import Random

import pytest

from realtime.runtime.refusal import Refusal
from realtime.table.access import Visitor
from realtime.table.chat import Say
from realtime.table.chips import BuyIn, ChangeSettings, PostBlind, ShowCards, SitOut
from realtime.table.effects import BringChips, CollectRake, ReturnChips
from realtime.table.evening import Resume, ShuffleSeats, Start, StartPause, SwapSeats
from realtime.table.formats.match import AskToPlayAgain, Rematch
from realtime.table.hosting import End, Kick, SetAccess, TransferHost
from realtime.table.leaving import Leave, Stay
from realtime.table.observers import Arrive, ArriveBySpectatorLink
from realtime.table.play import Act, ActNow, CallClock
from realtime.table.presence import Connect, Disconnect
from realtime.table.seats import AddBot, ChangeSeat, Sit, Stand
from tests.table.kit import Bench

PEOPLE = ("host", "ann", "bob", "cat", "dan")


def any_command(bench, rng):
    if bench.table.prompts and rng.random() < 0.3:
        return bench.legal_move()
    who, seat, flag = rng.choice(PEOPLE), rng.randrange(4), rng.random() < 0.5
    visitor = Visitor(who, flag, join_link=rng.choice([None, None, "key"]))
    buy_in = BuyIn(who, visitor, rng.choice([1, 60, 100]), rng.choice([None, seat]), 80 + 80 * flag)
    visibility = rng.choice([None, "public", "private"])
    commands = [
        *[Sit(who, visitor, seat), buy_in] * 4,
        AddBot(seat, rng.choice(["basic", "unknown"])),
        ChangeSeat(who, seat, flag),
        Stand(who, flag),
        Arrive(visitor),
        ArriveBySpectatorLink(visitor),
        Leave(who, flag, rng.choice([None, 1000])),
        Stay(who),
        SitOut(who, flag),
        PostBlind(who),
        Kick(who, flag),
        TransferHost(who),
        SetAccess(visibility, rng.choice([None, "open", "invite-only"])),
        Act(who, bench.table.turn - flag, {"type": "fold"}),
        ActNow(who, {"type": "bid", "bid": 3}),
        CallClock(who),
        Say(who, who, rng.choice(["", "hello"]), None, []),
        Connect(who),
        Disconnect(who),
        Rematch([who], flag),
        AskToPlayAgain(who),
        SwapSeats(seat, rng.randrange(4)),
        ShuffleSeats(),
        Start(),
        *[StartPause()] * (bench.table.controller == "host"),
        *[Resume(who), Resume(bench.table.host_id)],
        ChangeSettings({"bigBlind": rng.choice([0, 4])}),
        ShowCards(who, ["As"]),
    ]
    return End() if rng.random() < 0.005 else rng.choice(commands)


@pytest.mark.parametrize("controller", ["host", "competition"])
@pytest.mark.parametrize("game", ["spades", "poker"])
def test_a_refusal_changes_nothing_and_no_seat_or_chip_is_doubled(game, controller):
    refusals, hands = set(), 0
    for seed in range(25):
        bench, rng = Bench(game, seed, controller=controller), Random(seed)
        table = bench.table
        for _ in range(300):
            command, before = any_command(bench, rng), bench.everything()
            try:
                bench.do(command)
            except Refusal as refusal:
                assert bench.everything() == before, (seed, command)
                refusals.add(refusal.code)
            if not bench.ending and rng.random() < 0.1:
                bench.wait(rng.choice([1, 31]))
            held = 0 if bench.ending else sum(table.format.chips_by_seat(table))
            gone = bench.total(ReturnChips) + bench.total(CollectRake)
            assert bench.total(BringChips) == held + gone, (seed, command)
            seated = [player for player in table.seat_ids() if player]
            assert len(set(seated)) == len(seated), (seed, command)
            if bench.ending:
                break
        hands += table.hands
    assert len(refusals) >= 10 and hands > 0
