"""Plays a recorded hand through the engine that the server uses, mending nothing."""

from realtime.games.actions import Action, match_action
from realtime.games.poker.hand import STREET_BY_BOARD_SIZE, Hand
from realtime.games.poker.player import Player
from realtime.games.poker.positions import Positions
from realtime.games.poker.pots import RakeRule
from realtime.games.poker.ranking import DECK
from sim.phh_record import BadHand, Record, Step


def replay(record: Record) -> Hand:
    """Return the finished hand, or raise `BadHand`."""
    hand = _set_up(record)
    hand.open_betting()
    board_size = 0
    for step in record.steps:
        if step.verb == "db":
            board_size += len(step.cards)
            _check_board(hand, step, board_size)
        elif step.verb in ("sm", "muck") and hand.turn is not None:
            raise BadHand(f"{step.place}: {_who_is_due(hand)}")
        elif step.verb in ("f", "cc", "cbr"):
            _bet(record, hand, step, board_size)
    if hand.turn is not None:
        raise BadHand(f"the actions stop early: {_who_is_due(hand)}")
    if board_size < hand.board_size:
        raise BadHand("the actions stop before the whole board is dealt")
    for pot in hand.pots:
        if len(pot.seats) > 1 and not any(hand.players[seat].shown for seat in pot.seats):
            raise BadHand("a pot goes to a showdown at which nobody's cards are known")
    return hand


def _set_up(record: Record) -> Hand:
    fields, chips = record.fields, record.chips
    holes, board = _known_cards(record.steps)
    known = {*board, *(card for cards in holes.values() for card in cards)}
    # A hand that ends early has no full board on record. The filler is never dealt.
    runout = [*board, *(card for card in DECK if card not in known)][:5]
    mucked = {step.seat for step in record.steps if step.verb == "muck"}
    players = [
        Player(seat, chips(stack), () if seat in mucked else holes.get(seat, ()))
        for seat, stack in enumerate(fields.starting_stacks)
    ]
    # Heads-up, PHH lists the button's forced bets first, though the button is p2.
    order = -1 if len(players) == 2 else 1
    antes = [chips(ante) for ante in fields.antes[::order]]
    blinds = [chips(blind) for blind in fields.blinds_or_straddles[::order]]
    if fields.ante_trimming_status and len(set(antes)) > 1:
        raise BadHand("antes that differ need ante_trimming_status = false")
    dead_chips = 0
    for player, ante, blind in zip(players, antes, blinds, strict=True):
        player.pay(ante)
        if not fields.ante_trimming_status:
            dead_chips, player.put_in = dead_chips + player.put_in, 0
        player.bet_to(abs(blind))
    # A blind counts in full even if its player is short. A straddle counts for what was paid.
    live = [*blinds[:2], *(min(blinds[player.seat], player.bet) for player in players[2:])]
    return Hand(
        players=players,
        positions=Positions(len(players) - 1, None, _last_to_act(live)),
        big_blind=chips(fields.min_bet),
        rake_rule=RakeRule(fields.rake_percent, chips(fields.rake_cap)),
        runout=tuple(runout),
        dead_chips=dead_chips,
        bet=max(*live, *(player.bet for player in players)),
        step=chips(fields.min_bet),
    )


def _last_to_act(live: list[int]) -> int:
    """Before the flop: whoever has the largest blind or straddle, and of equals the later."""
    if len(live) == 2 and live[0] == live[1] > 0:
        return 0
    return max(range(len(live)), key=lambda seat: (live[seat], seat))


def _known_cards(steps: list[Step]) -> tuple[dict[int, tuple[str, ...]], list[str]]:
    holes: dict[int, tuple[str, ...]] = {}
    board: list[str] = []
    for step in steps:
        hidden = any("?" in card for card in step.cards)
        if step.verb == "db":
            if hidden:
                raise BadHand(f"{step.place}: the board's cards must be known")
            board += step.cards
        elif step.cards:
            if len(step.cards) != 2:
                raise BadHand(f"{step.place}: a player holds two cards")
            if not hidden and set(holes.setdefault(step.seat, step.cards)) != set(step.cards):
                raise BadHand(f"{step.place}: that player was dealt other cards")
        seen = [*board, *(card for cards in holes.values() for card in cards)]
        if len(set(seen)) < len(seen):
            raise BadHand(f"{step.place}: a card is dealt twice")
    return holes, board


def _check_board(hand: Hand, step: Step, board_size: int) -> None:
    if board_size not in STREET_BY_BOARD_SIZE:
        raise BadHand(f"{step.place}: a board cannot have {board_size} cards")
    if board_size > hand.board_size:
        raise BadHand(f"{step.place}: {_who_is_due(hand)}")


def _bet(record: Record, hand: Hand, step: Step, board_size: int) -> None:
    if hand.turn is None and step.verb == "cc" and _is_alone_with_chips(hand, step.seat):
        return  # PokerKit writes a check for such a player. It changes nothing.
    if hand.turn != step.seat:
        raise BadHand(f"{step.place}: {_who_is_due(hand)}")
    if board_size < hand.board_size:
        raise BadHand(f"{step.place}: the {STREET_BY_BOARD_SIZE[hand.board_size]} comes first")
    action: Action = {"type": "raise", "amount": record.chips(step.amount)}
    if step.verb == "f":
        action = {"type": "fold"}
    elif step.verb == "cc":
        action = {"type": "call" if hand.to_call() else "check"}
    if match_action(action, hand.legal()) is None:
        raise BadHand(f"{step.place}: {_objection(record, hand, action)}")
    hand.act(action)


def _objection(record: Record, hand: Hand, action: Action) -> str:
    """Only a raise can be illegal here. The game would give its range in chips."""
    entry: Action = hand.legal()[-1]
    if "min" not in entry:
        return str(hand.objection(action))
    if action["amount"] < entry["min"]:
        return f"A raise must be to {record.amount(entry['min'])} or more."
    return f"A raise must be to {record.amount(entry['max'])} or less."


def _is_alone_with_chips(hand: Hand, seat: int) -> bool:
    """In a finished hand: whether `seat` stayed in, and all its rivals were all-in."""
    won = hand.winnings()
    with_chips = [p.seat for p in hand.live() if p.stack > won.get(p.seat, 0)]
    return with_chips == [seat] and len(hand.live()) > 1


def _who_is_due(hand: Hand) -> str:
    return "the betting is over" if hand.turn is None else f"p{hand.turn + 1} is due to act"
