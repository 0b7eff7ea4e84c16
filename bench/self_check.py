"""That the peers play the same game: `python -m bench.self_check`, and before each comparison."""

import subprocess
from collections.abc import Iterable
from random import Random
from typing import Any

import click
import msgspec

from bench import node
from bench.processes import BenchError, clean_up_on_signals
from bench.servers import PEERS, TITLES, peer
from realtime.games.actions import Action, random_action
from realtime.games.spades import Spades, SpadesSettings
from realtime.games.spades.cards import ACE_OF_SPADES, card_number
from realtime.games.spades.shapes import Card

GAMES = 100
CHECK_SECONDS = 60
_PEER_BIDS = {"nil": 14, "blind_nil": 15}


def check(peers: Iterable[str]) -> None:
    rng = Random(1)
    games = [_random_game(rng) for _ in range(GAMES)]
    _run("The peers' rules", "check-rules.js", given=msgspec.json.encode(games))
    for name in peers:
        # boardgame.io logs each move that it refuses.
        with peer(name, quiet=True) as server:
            _run(TITLES[name], "check-peer.js", name, server.url)


def _run(subject: str, script: str, *args: str, given: bytes = b"") -> None:
    command = node.node_command(script, *args)
    try:
        done = subprocess.run(command, input=given, capture_output=True, timeout=CHECK_SECONDS)
    except subprocess.TimeoutExpired:
        raise BenchError(f"{subject} did not end the self-check in {CHECK_SECONDS} s.") from None
    if done.returncode:
        raise BenchError(f"{subject} failed the self-check:\n{done.stderr.decode()}")


def _random_game(rng: Random) -> dict[str, Any]:
    game = Spades(settings=SpadesSettings())
    decks, steps = [], []
    while game.outcome() is None:
        game.deal(rng)
        decks.append([card - ACE_OF_SPADES for hand in game.current.hands for card in hand])
        while due := game.to_act():
            legal = [game.legal(seat) for seat in range(4)]
            action = random_action(legal[due[0]], rng)
            listed = [[_for_peer(one) for one in some if "choose" not in one] for some in legal]
            steps.append({"seat": due[0], "legal": listed, "action": _for_peer(action)})
            game.apply(due[0], action)
    return {"decks": decks, "steps": steps, "scores": game.board.scores}


def _peer_card(card: Card) -> int:
    """The peers have no jokers, and count from the ace of spades."""
    return card_number(card) - ACE_OF_SPADES


def _for_peer(action: Action) -> Action:
    match action["type"]:
        case "bid":
            return dict(action) | {"bid": _PEER_BIDS.get(action["bid"], action["bid"])}
        case "play":
            return dict(action) | {"card": _peer_card(action["card"])}
        case "exchange":
            return dict(action) | {"cards": [_peer_card(card) for card in action["cards"]]}
    return action


@click.command()
def main() -> None:
    """Check the peers' Spades."""
    clean_up_on_signals()
    node.install()
    check(PEERS)
    click.echo("The peers follow Tableside's rules, refuse illegal moves and hide hands.")


if __name__ == "__main__":
    main()
