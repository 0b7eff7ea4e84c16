"""A new author's first hour: `tableside new`, its tests, and `serve --dev`."""

import subprocess
import sys
import time

import httpx
import pytest
from click.testing import CliRunner

from realtime.cli import main
from sim.server_process import ServerProcess


@pytest.fixture
def new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, ["new", *words], catch_exceptions=False)


def test_a_new_game_and_a_new_bot_pass_their_own_tests(new, tmp_path):
    assert "serve --dev --game liars_dice.py" in new("game", " Liars Dice ").output
    assert "Wrote ada.py" in new("BOT", "ada.py").output
    pytest_there = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    run = subprocess.run(pytest_there, capture_output=True, text=True)
    assert "3 passed" in run.stdout, run.stdout


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("../up", "A name is"),
        ("9lives", "A name is"),
        ("spades", "Tableside itself"),
        ("random", "Python already"),
        ("pass", "Python already"),
        ("mine", "test_mine.py already exists"),
    ],
)
def test_a_name_that_would_do_harm_is_refused_and_nothing_is_written(new, tmp_path, name, words):
    (tmp_path / "test_mine.py").write_text("kept")
    result = new("game", name)
    assert result.exit_code and words in result.output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def wait_for(is_done):
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_dev_shows_a_faults_message_and_reloads_the_game_under_a_table(new, tmp_path):
    new("game", "mine")
    file = tmp_path / "mine.py"
    sound = file.read_text()
    file.write_text(sound.replace("self.hands[seat].remove", "self.hnads[seat].remove"))
    with (
        ServerProcess(["--dev", "--game", str(file)]) as server,
        httpx.Client(base_url=f"{server.url}/api") as api,
    ):
        api.headers["x-session-id"] = (me := api.post("/auth/guest").json())["sessionId"]
        api.headers["x-player-id"] = me["playerId"]
        table = {"tableId": "T", "settings": {"seats": 2}}
        api.post("/games/mine/tables", json=table).raise_for_status()
        api.post("/tables/T/add-bot", json={"seat": 1})

        def view():
            try:
                return api.get("/tables/T/state").json()
            except httpx.TransportError:
                return {}

        def play():
            prompt = view().get("prompt")
            move = prompt and {"turn": prompt["turn"], "action": prompt["legal"][0]}
            return move and api.post("/tables/T/act", json=move).is_success

        wait_for(lambda: play() or "no attribute 'hnads'" in server.log())

        file.write_text(sound.replace("HAND_SIZE = 5", "HAND_SIZE = five"))
        wait_for(lambda: "'five' is not defined (line 18)" in server.log())
        assert api.get("/games").is_success

        file.write_text(sound.replace('"trick": [', '"version": 2, "trick": ['))
        wait_for(lambda: view().get("version") == 2)
        wait_for(play)
        assert server.stop() == 0
