"""The host runs the evening: one link, the seats, the start, pauses, blinds, another game."""

import pytest
import trio

from realtime.table.formats import match
from tests.fairness.kit import act, hosts_game, standing
from tests.lean.kit import Follower
from tests.support.tables import SEATS, TableHandle, chip_table, spades_table, waiting_table

WHOEVER_CAME = """
from typing import ClassVar
from realtime.games.game import Game, Outcome
from realtime.games.settings import Settings

class Size(Settings, kw_only=True, frozen=True):
    players: int = 6

class Knock(Game, kw_only=True):
    name: ClassVar[str] = "knock"
    settings: Size
    due: list[int] = []
    dealt: bool = False

    def seat_names(self): return range(self.settings.players)
    def for_players(self, count): return Knock(settings=Size(players=count)) if count > 1 else None
    def deal(self, rng):
        self.due, self.dealt = list(range(self.settings.players)), True
        return []
    def to_act(self): return self.due[:1]
    def legal(self, seat): return [{"type": "knock"}] if seat in self.to_act() else []
    def apply(self, seat, action):
        self.due.remove(seat)
        return []
    def view(self, seat): return {"left": len(self.due)}
    def outcome(self): return Outcome([0]) if self.dealt and not self.due else None
"""


async def details(table, user=None):
    return (await table.state(user))["table"]


async def test_one_link_seats_the_group_until_it_is_used_up_or_withdrawn(server):
    table, users = await waiting_table(server, visibility="private"), await server.guests(3)
    assert (await table.do(table.host, "join-link", uses=0)).status == 400
    link = (await table.do(table.host, "join-link", uses=2)).ok()
    path = f"/api/tables/join-link/{link['token']}"
    (await users[0].post(path, {"seat": "east"})).ok()
    await server.restart()
    listed = (await table.host.get(f"{table.path}/links")).ok()["links"]
    assert listed == [{"linkId": link["linkId"], "kind": "join", "usesLeft": 1}]
    (await users[1].post(path, {"seat": "south"})).ok()
    assert (await users[2].post(path, {"seat": "west"})).status == 410
    link = (await table.do(table.host, "join-link", uses=9)).ok()
    other = await waiting_table(server)
    assert (await other.host.delete(f"{other.path}/links/{link['linkId']}")).status == 404
    assert (await users[0].delete(f"{table.path}/links/{link['linkId']}")).status == 403
    (await table.host.delete(f"{table.path}/links/{link['linkId']}")).ok()
    assert (await server.get(f"/api/tables/join-link/{link['token']}")).status == 410


async def test_a_match_waits_for_its_start_while_partners_are_put_right(server):
    table = await waiting_table(server, autoStart=False)
    assert (await table.do(table.host, "start")).status == 409
    users = [table.host, *await server.guests(2)]
    for seat, user in zip(SEATS[1:], users[1:], strict=False):
        await table.do(user, "sit", seat=seat)
    await table.do(table.host, "add-bot", seat="west")
    await server.restart()
    assert (await details(table))["mayStart"] and not (await details(table, users[1]))["mayStart"]
    seats = (await table.do(table.host, "swap-seats", seats=["east", "west"])).ok()["seats"]
    assert (seats["east"], seats["west"]) == ("bot:east", users[1].id)
    drawn = [(await table.do(table.host, "shuffle-seats")).ok()["seats"] for _ in range(20)]
    assert {seat for seats in drawn for seat in SEATS if seats[seat] == table.host.id} == {*SEATS}
    assert (await table.do(users[1], "start")).status == 403
    (await table.do(table.host, "start")).ok()
    assert (await table.state())["players"] == drawn[-1]
    assert (await table.do(table.host, "shuffle-seats")).status == 409


async def test_a_full_table_can_start_without_a_host_who_has_gone(server, autojump_clock):
    table = await spades_table(server, humans=2, autoStart=False)
    await table.do(table.host, "join-link", uses=9)
    await (await table.watch(table.host)).close()
    await trio.sleep(61)
    assert (await table.do(table.users[1], "start")).status == 200


async def test_a_game_starts_with_whoever_came(start_server, tmp_path):
    (tmp_path / "knock.py").write_text(WHOEVER_CAME)
    server = await start_server(game_files=(tmp_path / "knock.py",))
    host, user = await server.guests(2)
    table = TableHandle((await host.post("/api/games/knock/tables")).ok()["tableId"], host)
    assert (await table.do(host, "start")).status == 409
    await table.do(user, "sit", seat=4)
    await table.do(host, "add-bot", seat=2)
    table.users.append(user)
    (await table.do(host, "start")).ok()
    await server.restart()
    assert (await table.state(user))["players"] == [host.id, "bot:1", user.id]
    await table.play()
    assert await standing(user) == (0, 1, [])
    await table.do(host, "rematch")
    assert (await table.state())["left"] == 3


async def knock_table(start_server, tmp_path, old, new):
    """The host and one bot, at a game with `old` changed to `new`."""
    (tmp_path / "knock.py").write_text(WHOEVER_CAME.replace(old, new, 1))
    host = await (await start_server(game_files=(tmp_path / "knock.py",))).guest()
    table = TableHandle((await host.post("/api/games/knock/tables")).ok()["tableId"], host)
    await table.do(host, "add-bot", seat=list((await table.state())["seats"])[1] or 1)
    return table


async def test_a_lean_client_learns_the_names_of_fewer_seats(start_server, tmp_path):
    names = 'list("abcdef")[-self.settings.players :]'
    table = await knock_table(start_server, tmp_path, "range(self.settings.players)", names)
    follower = await Follower(table, table.host).join()
    (await table.do(table.host, "start")).ok()
    assert await follower.check()
    assert follower.view["table"]["toAct"][0]["seat"] == "e"


@pytest.mark.logs_errors
async def test_a_game_that_never_asks_for_a_move_is_set_aside(
    start_server, tmp_path, monkeypatch, autojump_clock
):
    monkeypatch.setattr(match, "MAX_HANDS_WITHOUT_A_MOVE", 50)
    table = await knock_table(start_server, tmp_path, "self.due[:1]", "[]")
    await table.do(table.host, "start")
    await trio.sleep(1)
    assert (await table.host.get(f"{table.path}/state")).status == 503


async def test_a_cash_game_waits_for_its_start_and_stacks_move_with_seats(server, autojump_clock):
    table = await chip_table(server, players=2, options={"autoStart": False})
    await table.deposit(table.users[0], 23)
    await table.do(table.host, "add-bot")
    await trio.sleep(100)
    (await table.do(table.host, "swap-seats", seats=[0, 5])).ok()
    (await table.do(table.host, "swap-seats", seats=[2, 3])).ok()
    stacks = [place and place["stack"] for place in (await table.state())["places"]]
    assert stacks == [None, 100, None, 200, None, 123]
    rows = (await table.host.get(f"{table.path}/ledger")).ok()["rows"]
    assert [row["net"] for row in rows] == [0, 0, 0]
    (await table.do(table.host, "start")).ok()
    await trio.sleep(1)
    assert await table.due()
    assert (await table.do(table.host, "shuffle-seats")).status == 409


async def test_a_pause_stops_a_matchs_clock_through_a_restart(server, autojump_clock):
    table = await spades_table(server, turnTimeSec=30)
    await trio.sleep(20)
    (await table.do(table.host, "pause")).ok()
    await server.restart()
    await trio.sleep(500)
    assert await table.due() is None
    assert (await table.do(table.users[1], "bid", bid=3)).json["code"] == "PAUSED"
    assert (await table.do(table.users[1], "resume")).status == 403
    socket = await table.watch(table.users[1], batch=True)
    (await table.do(table.host, "resume")).ok()
    assert "prompt" in (await socket.take())[0]["payload"]
    await trio.sleep(9)
    assert (await table.state())["currentBidderSeat"] == "east"
    await trio.sleep(2)
    assert (await table.state())["currentBidderSeat"] == "south"


async def test_a_losing_host_cannot_pause_for_ever(server, autojump_clock):
    table = await spades_table(server)
    await table.do(table.host, "pause")
    await trio.sleep(601)
    assert (await details(table, table.users[1]))["mayResume"] is True
    (await table.do(table.users[1], "resume")).ok()
    assert (await table.do(table.host, "pause")).status == 409
    assert await table.step()


async def test_with_chips_a_pause_and_new_blinds_wait_for_the_hand(server, autojump_clock):
    table = await hosts_game(server, options={"visibility": "public"})
    rival = table.users[1]
    assert (await table.do(table.host, "pause")).ok()["pending"] is True
    for bad in ({"bigBlind": 1}, {"rakePercent": 50}, {"bigBlind": "4"}, {}):
        assert (await table.do(table.host, "settings", **bad)).status == 400
    assert (await table.do(table.host, "settings", smallBlind=5, bigBlind=10)).ok()["pending"]
    await server.restart()
    assert (await table.state())["settings"]["bigBlind"] == 2
    await act(table, table.host, "fold")
    await trio.sleep(100)
    assert (await table.state(rival))["places"][1]["sittingOut"], "A stranger has not agreed"
    await table.do(rival, "sit-in")
    await trio.sleep(100)
    assert await table.due() is None
    await table.do(table.host, "resume")
    await trio.sleep(1)
    assert (await table.state())["pot"] == 15


async def test_another_game_starts_when_everybody_here_has_asked(server, autojump_clock):
    table = await spades_table(server, humans=3)
    assert (await table.do(table.host, "play-again")).status == 409
    await table.play()
    for user in table.users[1:]:
        assert (await table.do(user, "play-again")).ok()["pending"] is True
    await server.restart()
    assert (await details(table))["playAgain"] == ["east", "south"]
    await (await table.watch(table.host)).close()
    assert (await table.state())["handNumber"] == 1
    await table.do(table.users[1], "leave")
    assert (await standing(table.users[1]))[2] == []


async def test_partners_can_change_between_games(server):
    table = await spades_table(server)
    await table.play()
    (await table.do(table.host, "rematch", wait=True)).ok()
    await table.do(table.host, "swap-seats", seats=["east", "south"])
    (await table.do(table.host, "start")).ok()
    assert (await table.state(table.users[1]))["mySeat"] == "south"


@pytest.mark.parametrize("thinks", [10, 100])
async def test_a_time_bank_runs_after_the_clock(server, autojump_clock, thinks):
    table = await hosts_game(server, turnTimerEnabled=True, options={"timeBankSec": 60})
    await trio.sleep(29.6 + min(thinks, 59))
    assert "prompt" in await table.state()
    if thinks < 60:
        await act(table, table.host, "call")
    else:
        await trio.sleep(1.5)
    await server.restart()
    view = await table.state()
    assert (view["table"]["timeBank"], view["table"]["hands"]) in ((49, 0), (2, 1))
    assert (view["table"]["hands"] == 1) == (thinks > 60)
