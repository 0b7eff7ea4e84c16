"""The real process, killed at random moments under play. Set KILLS=200 for a long run."""

import contextlib
import json
import os
from random import Random

import pytest
import trio

from realtime.client import Refused, Server, Session, Unreachable
from realtime.games.spades import Spades
from sim.server_process import ServerProcess

KILLS = int(os.environ.get("KILLS", "10"))
TABLES = 3


class Table:
    """Four players, and the last that each was sent."""

    async def open(self, server):
        self.server = server
        self.players = [await Session.guest(server, patience=0) for _ in range(4)]
        self.host = self.players[0]
        self.id = (await self.host.post("/api/tables"))["tableId"]
        self.path = f"/api/tables/{self.id}"
        self.used_links = []
        for player, seat in zip(self.players[1:], ("east", "south", "west"), strict=True):
            token = (await self.host.post(f"{self.path}/join-link"))["token"]
            self.used_links.append(f"/api/tables/join-link/{token}")
            await player.post(self.used_links[-1], {"seat": seat})
        self.views = {}
        self.moves = 0

    async def play_until_killed(self, player, rng, task_status):
        with contextlib.suppress(Unreachable):
            async with self.server.open_socket(player.headers) as socket:

                async def send(type, **payload):
                    message = {"type": type, "payload": {"tableId": self.id, **payload}}
                    await socket.send_message(json.dumps(message))

                await send("JOIN", views=True)
                await socket.get_message()
                task_status.started()
                while True:
                    payload = json.loads(await socket.get_message())["payload"]
                    view = self.views[player] = payload["view"]
                    if prompt := payload.get("prompt"):
                        action = Spades.bots["basic"].choose(view, prompt["legal"], rng)
                        await send("ACT", turn=prompt["turn"], action=action)
                        self.moves += 1

    async def check(self):
        """Returns how many players' views could be compared exactly."""
        seen, exact = max(view["seq"] for view in self.views.values()), 0
        for player, before in self.views.items():
            # Any answer at all shows that the session is still valid.
            after = await player.get(f"{self.path}/state")
            # One move may have been committed and not yet announced, and a deal with it.
            assert seen <= after["seq"] <= seen + 2
            if after["seq"] == before["seq"]:
                assert after == before
                exact += 1
            elif after["phase"] == before["phase"] == "playing":
                played = [play["card"] for play in _plays(after)]
                kept = [card for card in before["myHand"] if card not in played]
                assert after["myHand"] == kept
                assert _plays(after)[: len(_plays(before))] == _plays(before)
        for link in self.used_links:
            with pytest.raises(Refused, match="410"):
                await self.host.get(link)
        if after["gameOver"]:
            await self.host.post(f"{self.path}/rematch")
        self.views = {}
        return exact


def _plays(view):
    done = [play for trick in view["completedTricks"] for play in trick["plays"]]
    return done + view["currentTrick"]


@pytest.mark.timeout(30 * KILLS)
async def test_all_that_was_seen_survives_sigkill():
    rng, exact = Random(1), 0
    tables = [Table() for _ in range(TABLES)]
    with ServerProcess() as process:
        async with Server(process.url) as server:
            for table in tables:
                await table.open(server)
            for _ in range(KILLS):
                async with trio.open_nursery() as nursery:
                    for table in tables:
                        for player in table.players:
                            await nursery.start(table.play_until_killed, player, rng)
                    while any(len(table.views) < 4 for table in tables):
                        await trio.sleep(0.01)
                    await trio.sleep(rng.uniform(0, 0.15))
                    await trio.to_thread.run_sync(process.kill)
                await trio.to_thread.run_sync(process.start)
                for table in tables:
                    exact += await table.check()
        assert not process.logged_errors()
    assert exact >= KILLS and all(table.moves > KILLS for table in tables)
