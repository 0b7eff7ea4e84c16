"""Real servers: sockets, worker processes, SIGKILL and the `lobby` command."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

import httpx
import pytest
from click.testing import CliRunner
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from realtime.commands.lobby import lobby
from realtime.tabletop import limits
from sim.crowd.stock_copy import StockCopy
from tests.tabletop.kit import codes, deck, duel, merged, pack, update

PACKS = Path(__file__).parents[2] / "examples" / "packs"
HEARTS, SPADES = PACKS / "hearts.json", PACKS / "spades.json"
PATIENCE = 60


@contextmanager
def serving(folder, *options, end=signal.SIGTERM):
    command = [sys.executable, "-m", "realtime", "serve", "--port", "0", "--data-dir", folder]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stdout if "is ready at" in line).split()[4]
        finally:
            process.send_signal(end)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), "--no-rate-limits") as url:
        yield url


def post(url, body):
    return httpx.post(f"{url}/v1/lobbies", json=body, timeout=PATIENCE)


class Client(StockCopy):
    def __init__(self, id):
        super().__init__(id, Random(id))

    @contextmanager
    def at(self, url, lobby):
        address = f"ws{url[4:]}/ws?lobby={lobby}&player={self.id}"
        with connect(address, max_size=None, origin="https://client.example") as self.socket:
            self.read()
            yield

    def read(self):
        self.state = merged(self.state, json.loads(self.socket.recv(PATIENCE))["value"])

    def read_until(self, condition):
        while not condition(self.state):
            self.read()

    def write(self, patch):
        self.state = merged(self.state, patch)
        self.socket.send(json.dumps(update(patch)))


def test_two_players_come_back_to_their_table_after_a_kill(tmp_path):
    ann, bob = Client("ann"), Client("bob")
    with ExitStack() as sockets, serving(tmp_path, end=signal.SIGKILL) as url:
        name = post(url, duel()).json()["lobby"]
        for player in (ann, bob):
            sockets.enter_context(player.at(url, name))
        for seat, player in enumerate((ann, bob)):
            for patch in player.claim(seat):
                player.write(patch)
            draw = player.draw(f"deck:{player.id}:deck")
            player.write(draw)
            player.write(player.take(*draw["cards"]))
            player.read_until(lambda _, held=player: "art.example" in str(held.tray))
        hands = [codes(player.tray.values()) for player in (ann, bob)]
    with serving(tmp_path) as url:
        ann.state, bob.state = {}, {}
        with ann.at(url, name):
            assert ann.state["players"]["Player 2"]["connected"] is False
            with bob.at(url, name):
                ann.read_until(lambda s: s.get("players", {}).get("Player 2", {}).get("connected"))
    assert [codes(player.tray.values()) for player in (ann, bob)] == hands
    assert {id: row["seat"] for id, row in ann.state["players"].items()} == {
        "ann": 0,
        "Player 2": 1,
    }
    assert [len(pile["cards"]) for pile in ann.state["decks"].values()] == [2, 2]


def test_large_work_goes_through_a_worker_process(url):
    body = duel(red=pack("red", deck(codes="a" * 500, back="x" * 8000)), lobby="large")
    body["packs"][1]["note"] = "x" * limits.SMALL_BODY_BYTES
    refused = post(url, body | {"layout": "sorcery-2p"})
    assert (refused.status_code, refused.json()["details"]["seat"]) == (400, 0)
    assert post(url, body).status_code == 201
    ann, bob = Client("ann"), Client("bob")
    with ann.at(url, "large"), bob.at(url, "large"):
        for patch in ann.claim(0):
            ann.write(patch)
        bob.read_until(lambda state: "seat0" not in state["players"])
        assert len(bob.state["decks"]["deck:Player 1:deck"]["cards"]) == 500
        bob.socket.send(b"[" * 2 * limits.SMALL_BYTES)
        assert json.loads(bob.socket.recv(PATIENCE))["type"] == "error"
        with pytest.raises(ConnectionClosed) as closed:
            bob.socket.send(b" " * (limits.MESSAGE_BYTES + 1))
            bob.read()
        assert closed.value.rcvd.code == 1009


def test_browsers_on_any_origin_can_call_and_read_errors(url):
    with httpx.Client(base_url=url, timeout=PATIENCE, headers={"Connection": "close"}) as http:
        preflight = http.options("/v1/lobbies", headers={"Origin": "https://deck.example"})
        handshake = {"Connection": "Upgrade", "Upgrade": "websocket"}
        handshake |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "short"}
        errors = {
            "not_found": http.get("/v1/nothing"),
            "payload_too_large": http.post("/v1/lobbies", content=b" " * (limits.BODY_BYTES + 1)),
            "invalid_host": http.get("/v1/layouts", headers={"Host": "a/b"}),
            "bad_handshake": httpx.get(f"{url}/ws", headers=handshake, timeout=PATIENCE),
        }
        answers = [preflight, http.get("/llms.txt"), *errors.values()]
    assert [answer.json()["error"] for answer in errors.values()] == list(errors)
    assert {answer.headers["Access-Control-Allow-Origin"] for answer in answers} == {"*"}
    assert "POST" in preflight.headers["Access-Control-Allow-Methods"]
    assert "content-type" in preflight.headers["Access-Control-Allow-Headers"].lower()
    assert preflight.headers["Access-Control-Max-Age"] == "86400"
    with pytest.raises(InvalidStatus) as refused, Client("seat0").at(url, "den"):
        pass
    assert refused.value.response.status_code == 400


def run(url, *arguments):
    return CliRunner().invoke(lobby, [*map(str, arguments), "--url", url])


def test_the_command_prints_links_to_a_table_with_every_piece(url):
    result = run(url, HEARTS, SPADES, "--layout", "Duel-2P", "--name", "den")
    assert result.output.splitlines()[:2] == [
        f"Seat {seat}:  {url}/play?lobby=den&seat={seat}" for seat in (0, 1)
    ]
    ann = Client("ann")
    with ann.at(url, "den"):
        assert (len(ann.state["decks"]), len(ann.state["pieces"])) == (4, 4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_reads_a_pack_however_it_was_saved(url, tmp_path, encoding):
    file = tmp_path / "pack.json"
    file.write_text(HEARTS.read_text().replace("Life", "Vie été"), encoding, newline="\r\n")
    output = run(url, file, "--layout", "solo-1p", "--dry-run").output
    assert "deck 'deck': 13 cards, face down" in output
    assert "Counter 'Vie été' at [-4, 6]" in output


@pytest.mark.parametrize("options", [("--seats", 2), ("--layout", "duel-2p")])
def test_the_command_shares_a_deck_in_any_slot_and_points_out_a_slip(url, tmp_path, options):
    file = tmp_path / "tarot.json"
    file.write_text(json.dumps(pack("tarot", deck("main", back="back.png"))))
    result = run(url, file, *options, "--dry-run")
    assert "deck 'main': 3 cards, face down, shuffled\nSeat 1: no pack" in result.stdout
    assert f"Warning: {file}: deck 'Main': back 'back.png' will not load." in result.stderr


def test_the_command_takes_a_whole_request(url, tmp_path):
    file = tmp_path / "request.json"
    file.write_text(json.dumps(duel()))
    assert "lobby=whole&seat=1" in run(url, file, "--name", "whole").output


def test_the_command_names_the_file_at_fault(url, tmp_path):
    file = tmp_path / "pack.json"
    faults = {"{,": "line 1 column 2", "[NaN]": "NaN is not", '{"tbpp": 1}': "id is required"}
    for text, words in faults.items():
        file.write_text(text)
        result = run(url, HEARTS, file, "--layout", "duel-2p")
        assert result.exit_code == 1
        assert str(file) in result.output
        assert words in result.output
