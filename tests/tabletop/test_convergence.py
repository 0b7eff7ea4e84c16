"""Whatever happens on the way, every client's copy ends equal to the server's."""

import json
import os
from collections import deque
from random import Random

import trio

from realtime.runtime.wire import encode_json
from realtime.tabletop.removals import REMEMBERED_BYTES, Removals
from realtime.tabletop.table import parse_tree
from realtime.tabletop.tree import growth, merge, size_of
from tests.tabletop.kit import Player, claim_patches, merged, provision, update

EXAMPLES = int(os.environ.get("TABLETOP_EXAMPLES", 100))


def any_object(rng, depth):
    values = [None, None, rng.random(), "é", [{"a": None}], {}]
    return {
        key: any_object(rng, depth - 1) if depth and rng.random() < 0.6 else rng.choice(values)
        for key in rng.sample("abc", rng.randint(1, 2))
    }


def test_merging_follows_the_rfc_and_growth_foretells_the_size():
    for seed in range(EXAMPLES):
        rng, expected, state, size = Random(seed), {}, {}, 0
        for _ in range(20):
            plain = any_object(rng, 3)
            expected, patch = merged(expected, plain), parse_tree(encode_json(plain))
            size += growth(state, patch)
            merge(state, patch)
            assert json.loads(encode_json(state)) == expected, seed
            assert size == size_of(state)


def test_the_oldest_deletions_are_forgotten_first():
    removals = Removals()
    for number in range(20_000):
        removals.add(("cards", str(number)), {})
    nulls = removals.nulls({"cards": {}})["cards"]
    assert removals.size <= REMEMBERED_BYTES
    assert list(nulls) == [str(number) for number in range(20_000 - len(nulls), 20_000)]
    assert len(nulls) > 5000


class Distant(Player):
    """A player whose messages, in both directions, spend a while on the wire."""

    async def connect(self):
        self.outgoing, self.heard = deque(), 0
        await super().connect()
        self.heard = len(self.socket.raw)

    def write(self, patch):
        self.state = merged(self.state, patch)
        self.outgoing.append(update(patch))

    def deliver(self, count):
        for _ in range(min(count, len(self.outgoing))):
            self.socket.send_raw(self.outgoing.popleft())

    def hear(self, count):
        for text in self.socket.raw[self.heard : self.heard + count]:
            self.state = merged(self.state, json.loads(text)["value"])
            self.heard += 1

    def catch_up(self):
        self.deliver(len(self.outgoing))
        self.hear(len(self.socket.raw))


async def play(server, rng):
    lobby = await provision(server)
    players = [Distant(server, lobby, id) for id in ("ann", "bob", "cyd", "ann")]
    for player in players:
        await player.connect()
    for _ in range(120):
        player = rng.choice(players)
        chance = rng.random()
        if chance < 0.5:
            player.write({"cards": any_object(rng, 2)})
        elif chance < 0.55 and "seat0" in player.state["players"]:
            for patch in claim_patches(player.state, 0, player.id):
                player.write(patch)
        elif chance < 0.6:
            player.catch_up()
            player.socket.connection.close()
            rng.choice([p for p in players if p is not player]).write({"cards": any_object(rng, 2)})
            await trio.sleep(0.1)
            await player.connect()
        elif chance < 0.61:
            for player in players:
                player.deliver(len(player.outgoing))
            await trio.testing.wait_all_tasks_blocked()
            await server.restart()
            for player in players:
                await player.connect()
        for player in players:
            player.deliver(rng.randint(0, 2))
            player.hear(rng.randint(0, 4))
        await trio.sleep(rng.choice([0.01, 0.05, 0.2]))
    for _ in range(4):
        for player in players:
            player.catch_up()
        await trio.sleep(1)
    return players


async def test_copies_converge_through_delays_claims_absences_and_crashes(
    start_server, autojump_clock
):
    server = await start_server(rate_limits=False)
    for seed in range(EXAMPLES // 5):
        players = await play(server, Random(seed))
        copies = [player.state for player in players]
        stored = await players[0].stored()
        assert copies == [stored] * 4, seed
        assert [row.get("seat") for row in stored["players"].values()].count(0) == 1, seed
        for player in players:
            await player.socket.close()
