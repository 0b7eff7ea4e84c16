"""Whatever happens at a table, what each lean client has rebuilt is what /state gives it."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
import trio

from realtime.games.actions import random_action
from realtime.table import play
from tests.lean.kit import Follower
from tests.support.tables import SEATS, chip_table, sensible, waiting_table

HEARTS = Path(__file__).parents[2] / "examples" / "hearts.py"
ROUNDS = 200


class Evening:
    """Four people and a spectator, who play and now and then do something else."""

    def __init__(self, server, table, people, rng, monkeypatch):
        self.server, self.table, self.rng, self.monkeypatch = server, table, rng, monkeypatch
        self.people = people
        self.following = {}
        self.done = Counter()

    async def check(self):
        for user, follower in list(self.following.items()):
            if not await follower.check():
                await self.following.pop(user).close()

    async def move(self):
        due = [f for f in self.following.values() if "prompt" in f.view]
        if not due:
            await self.gather()
            return
        follower = self.rng.choice(due)
        legal = follower.view["prompt"]["legal"]
        action = random_action(legal, self.rng)
        if self.rng.random() < 0.7:
            action = sensible(follower.view, self.rng)
        if "amount" in action and self.rng.random() < 0.9:
            action = legal[-2]
        follower.answer(legal.index(action) if action in legal else action)
        self.done["move"] += 1

    async def gather(self):
        """Get everybody back to the table, and the game going."""
        for user in self.people:
            if user not in self.following:
                await self.table.do(user, "arrive")
                if (await user.get(f"{self.table.path}/state")).status == 200:
                    self.following[user] = await Follower(self.table, user).join()
                await self.check()
        for user in self.people[:4]:
            view = self.following[user].view if user in self.following else {}
            if "places" in view and (view["table"]["onLeaving"] or {}).get("chips", 0) < 50:
                await self.table.deposit(user)
            for action in ("resume", "sit-in" if "places" in view else "rematch"):
                await self.table.do(user, action)
                await self.check()
            if "places" in view and view["mySeat"] is not None:
                await self.table.do(user, "show", cards=view["places"][view["mySeat"]].get("cards"))
                await self.check()
        await trio.sleep(6)

    async def request(self):
        user, other = self.rng.sample(self.people, 2)
        seat = self.rng.choice([*SEATS, 0, 1, 2, 3])
        host = next((u for u, f in self.following.items() if f.view["isHost"]), user)
        who, action, body = self.rng.choice(
            [
                (host, "join-link", {}),
                (host, "invite", {"playerId": other.id}),
                (host, "visibility", {"visibility": self.rng.choice(["public", "private"])}),
                (host, "transfer-host", {"playerId": other.id}),
                (host, "add-bot", {"seat": seat}),
                (user, "sit", {"seat": seat}),
                (host, "swap-seats", {"seats": [seat, self.rng.choice(SEATS)]}),
                (host, "settings", {"ante": self.rng.randrange(2)}),
                (user, "play-again", {}),
                (user, "sit-out", {}),
                (user, "call-clock", {}),
                (self.people[3], "stand", {}),
                (self.people[3], "leave", {"afterHand": True}),
                (host, "kick", {"playerId": self.people[4].id}),
            ]
        )
        await self.table.do(who, action, **body)

    async def pause(self):
        await self.table.do(self.table.host, "pause")
        await self.check()
        await self.wait()
        await self.check()
        await self.table.do(self.rng.choice(self.people), "resume")

    async def spectator_link(self):
        answer = await self.table.do(self.table.host, "spectator-link")
        if answer.status == 200:
            await self.people[4].post(f"/api/tables/spectator-link/{answer.json['token']}")

    async def rename(self):
        name = self.rng.choice(["Ada", "ada", "Bo"])
        await self.rng.choice(self.people).post("/api/auth/guest-name", {"username": name})

    async def chat(self):
        for follower in list(self.following.values())[:1]:
            follower.socket.send_raw(
                {"type": "CHAT", "payload": {"tableId": self.table.id, "text": '{"$arg": 0}'}}
            )

    async def go_away(self):
        if self.following:
            await self.following.pop(self.rng.choice(list(self.following))).close()
            await self.check()
            await self.wait()

    async def wait(self):
        await trio.sleep(self.rng.choice([5, 31, 61, 620]))

    async def resume(self):
        for follower in list(self.following.values())[-1:]:
            await follower.close()
            await follower.join()

    async def restart(self):
        await self.server.restart(clean=self.rng.random() < 0.3, down_for=5)
        for user, follower in list(self.following.items()):
            if (await user.get(f"{self.table.path}/state")).status == 200:
                await follower.join()
            else:
                del self.following[user]

    async def fault(self):
        real = play._make_own_move

        def fail_halfway(*arguments):
            real(*arguments)
            raise RuntimeError("planted")

        if any("prompt" in follower.view for follower in self.following.values()):
            with self.monkeypatch.context() as patch:
                patch.setattr(play, "_make_own_move", fail_halfway)
                await self.move()

    async def run(self):
        others = [self.request] * 6 + [self.spectator_link, self.rename, self.chat, self.go_away]
        others += [self.wait, self.resume, self.restart, self.fault, self.pause, self.gather]
        for number in range(ROUNDS):
            if number % 9 == 8:
                await others[number // 9 % len(others)]()
            else:
                await self.move()
            await self.check()


async def open_evening(server, game, is_timed, rng, monkeypatch):
    if game in ("poker", "arena"):
        table = await chip_table(
            server, game, options={"timeBankSec": 20}, turnTimerEnabled=is_timed
        )
        people = [table.host, *await server.guests(4)]
    else:
        timer = {"turnTimeSec": 30, "timeBankSec": 20} if is_timed else {}
        options = timer if game == "spades" else {"gameType": game, "tableId": "T1", "settings": {}}
        table = await waiting_table(server, **options)
        people = [table.host, *await server.guests(4)]
    evening = Evening(server, table, people, rng, monkeypatch)
    await evening.gather()
    if game not in ("poker", "arena"):
        for user, seat in zip(people[1:], SEATS[1:], strict=False):
            (await table.do(user, "sit", seat=seat)).ok()
            await evening.check()
    await evening.check()
    return evening


@pytest.mark.logs_errors
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", ["spades", "hearts", "poker", "arena"])
async def test_every_rebuilt_view_is_the_state(
    start_server, autojump_clock, monkeypatch, caplog, game, seed
):
    server = await start_server(seed=seed, game_files=(HEARTS,), rate_limits=False)
    evening = await open_evening(server, game, seed % 2 == 1, Random(seed), monkeypatch)
    await evening.run()
    assert evening.done["move"] > ROUNDS / 4
    assert (await evening.table.state())["table"]["hands"] >= 1
    faults = {str(record.exc_info[1]) for record in caplog.records if record.exc_info}
    assert faults <= {"planted"}
