"""Plays a recorded hand through the engine that the server uses, mending nothing."""

from realtime.games.actions import Action, match_action
from realtime.games.poker.hand import STREET_BY_BOARD_SIZE, Hand
from realtime.games.poker.player import Player
from realtime.games.poker.positions import Positions
from realtime.games.poker.pots import RakeRule
from realtime.games.poker.ranking import DECK
from sim.phh_record import BadHand, Record, Step, read_steps


def replay(record: Record) -> list[int]:
    """Return the finishing stacks, or raise `BadHand`."""
    steps = read_steps(record)
    hand = _set_up(record, steps)
    hand.open_betting()
    board_size = 0
    for step in steps:
        if step.verb == "db":
            board_size += len(step.cards)
            _check_board(hand, step, board_size)
        elif step.verb in ("sm", "muck") and hand.turn is not None:
            raise BadHand(f"{step.place}: {_who_is_due(hand)}")
        elif step.verb in ("f", "cc", "cbr"):
            _bet(hand, step, board_size)
    if hand.turn is not None:
        raise BadHand(f"the actions stop early: {_who_is_due(hand)}")
    if board_size < hand.board_size:
        raise BadHand("the actions stop before the whole board is dealt")
    for pot in hand.pots:
        if len(pot.seats) > 1 and not any(hand.players[seat].shown for seat in pot.seats):
            raise BadHand("a pot goes to a showdown at which nobody's cards are known")
    return [player.stack for player in hand.players]


def check_stacks(record: Record, stacks: list[int]) -> None:
    """Some records split an odd chip into fractions: either whole number beside one will do."""
    recorded = record.finishing_stacks
    if recorded and any(
        abs(ours - theirs) >= 1 for ours, theirs in zip(stacks, recorded, strict=True)
    ):
        spelled = ", ".join(str(stack).removesuffix(".0") for stack in recorded)
        raise BadHand(f"it ends on the stacks {stacks}, but finishing_stacks is [{spelled}]")


def _set_up(record: Record, steps: list[Step]) -> Hand:
    holes, board = _known_cards(steps)
    known = {*board, *(card for cards in holes.values() for card in cards)}
    # A hand that ends early has no full board on record. The filler is never dealt.
    runout = [*board, *(card for card in DECK if card not in known)][:5]
    mucked = {step.seat for step in steps if step.verb == "muck"}
    players = [
        Player(seat, int(stack), () if seat in mucked else holes.get(seat, ()))
        for seat, stack in enumerate(record.starting_stacks)
    ]
    positions, small_blind, big_blind = _blinds(record)
    posting = _posting(record)
    hand = Hand(
        players=players,
        positions=positions,
        big_blind=big_blind,
        rake_rule=RakeRule(record.rake_percent, int(record.rake_cap)),
        runout=tuple(runout),
    )
    # Heads-up, PHH lists the button's forced bets first, though the button is p2.
    antes = [int(ante) for ante in (record.antes[::-1] if len(players) == 2 else record.antes)]
    if record.ante_trimming_status:
        if len(set(antes)) > 1:
            raise BadHand("antes that differ need ante_trimming_status = false")
        hand.post(antes[0], small_blind, posting)
    else:
        for player, ante in zip(players, antes, strict=True):
            hand.dead_chips += min(ante, player.stack)
            player.stack -= min(ante, player.stack)
        hand.post(0, small_blind, posting)
    return hand


def _blinds(record: Record) -> tuple[Positions, int, int]:
    first, second, *straddles = (max(0, int(blind)) for blind in record.blinds_or_straddles)
    button = len(record.starting_stacks) - 1
    if any(straddles):
        raise BadHand("blinds_or_straddles has a straddle, which Tableside does not offer")
    big_blind = second or first
    if not big_blind or big_blind != record.min_bet or first > big_blind:
        raise BadHand("the big blind must be above 0, equal to min_bet and the largest blind")
    if not second and straddles:
        return Positions(button, None, 0), 0, big_blind
    if not second:
        raise BadHand("heads-up, blinds_or_straddles is [small, big]")
    return Positions(button, 0, 1) if straddles else Positions(button, 1, 0), first, big_blind


def _posting(record: Record) -> list[int]:
    posts = {seat: -blind for seat, blind in enumerate(record.blinds_or_straddles) if blind < 0}
    if posts and len(record.starting_stacks) == 2:
        raise BadHand("blinds_or_straddles has a post, and heads-up nobody posts")
    if any(post != record.min_bet for post in posts.values()):
        raise BadHand("a post, which is negative in blinds_or_straddles, must be one big blind")
    return list(posts)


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


def _bet(hand: Hand, step: Step, board_size: int) -> None:
    if hand.turn is None and step.verb == "cc" and _is_alone_with_chips(hand, step.seat):
        return  # PokerKit writes a check for such a player. It changes nothing.
    if hand.turn != step.seat:
        raise BadHand(f"{step.place}: {_who_is_due(hand)}")
    if board_size < hand.board_size:
        raise BadHand(f"{step.place}: the {STREET_BY_BOARD_SIZE[hand.board_size]} comes first")
    action: Action = {"type": "raise", "amount": step.amount}
    if step.verb == "f":
        action = {"type": "fold"}
    elif step.verb == "cc":
        action = {"type": "call" if hand.to_call() else "check"}
    if match_action(action, hand.legal()) is None:
        raise BadHand(f"{step.place}: {hand.objection(action)}")
    hand.act(action)


def _is_alone_with_chips(hand: Hand, seat: int) -> bool:
    """In a finished hand: whether `seat` stayed in, and all its rivals were all-in."""
    won = hand.winnings()
    with_chips = [p.seat for p in hand.live() if p.stack > won.get(p.seat, 0)]
    return with_chips == [seat] and len(hand.live()) > 1


def _who_is_due(hand: Hand) -> str:
    return "the betting is over" if hand.turn is None else f"p{hand.turn + 1} is due to act"
