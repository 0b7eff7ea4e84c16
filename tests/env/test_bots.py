import json
import runpy
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import trio
from click.testing import CliRunner

from realtime.env import as_bot
from realtime.env.decision import Decision
from realtime.env.episode import Episode, Start
from sim.cli import sim
from tests.env.kit import EXAMPLES, HEARTS, any_allowed, same
from tests.support.tables import chip_table, spades_table


@pytest.mark.parametrize("game", ["spades", "poker", "arena", "hearts"])
async def test_at_a_server_a_policy_sees_what_it_saw_in_training(
    start_server, autojump_clock, game
):
    server = await start_server(game_files=(Path(HEARTS),), rate_limits=False)
    if game in ("poker", "arena"):
        table = await chip_table(server, game, players=3)
    else:
        table = await spades_table(server, gameType=game, tableId="T1")
    observed, rng = [], Random(1)

    def policy(seen):
        observed.append(seen)
        return any_allowed(seen, rng)

    act = as_bot(HEARTS if game == "hearts" else game, policy)

    def choose(view, _):
        real = server.core.tables.engine.index.get(table.id).game
        episode = Episode(Start(real), rng)
        episode.game, seat = real, list(real.seat_names()).index(view["mySeat"])
        in_training = Decision(real.encoding, episode.view(seat), real.legal(seat)).observation()
        observed.clear()
        action = act(view, view["prompt"])
        assert same(observed[0], in_training)
        return action

    moves = 0
    for _ in range(25 if game == "poker" else 62):
        if await table.step(choose):
            moves += 1
        else:
            await trio.sleep(10)
    assert moves > 3


def test_a_bot_refuses_another_game():
    with pytest.raises(ValueError, match="plays poker, and not arena"):
        as_bot("poker", np.argmax)({"gameType": "arena"}, {"legal": []})


def test_the_example_learns_and_its_bot_wins_a_duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["train.py", "poker", "--episodes", "1000"])
    runpy.run_path(str(EXAMPLES / "train.py"), run_name="__main__")
    words = "duel trained_poker.py random --game poker --games 600 --seed 1 --workers 1 --json"
    result = CliRunner().invoke(sim, words.split())
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["interval"][0] > 0
