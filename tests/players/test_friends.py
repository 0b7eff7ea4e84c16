import uuid
from random import Random

import pytest

from realtime.players import friends
from realtime.players.notices import FriendshipChanged
from realtime.runtime.instants import iso
from tests.players.people import holdings
from tests.support.tables import befriend

ACTS = ["request", "accept", "decline", "unfriend", "block", "unblock"]


async def act(user, verb, other_id):
    if verb == "unfriend":
        answer = await user.delete(f"/api/friends/{other_id}")
    elif verb.endswith("block"):
        method = "POST" if verb == "block" else "DELETE"
        answer = await user.request(method, f"/api/players/{other_id}/block")
    else:
        answer = await user.post(f"/api/friends/{verb}", {"playerId": other_id})
    assert list(answer.json) == (["message"] if answer.status < 300 else ["error", "code"])
    return answer.status


@pytest.mark.parametrize(("reply", "status"), [("accept", 200), ("request", 201)])
async def test_each_side_hears_of_the_other(server, reply, status):
    ann, bob = await server.guest("Ann"), await server.guest("Bob")
    ann_socket, bob_socket = await ann.connect(), await bob.connect()
    assert await act(ann, "request", f" {bob.id.upper()} ") == 201
    assert await act(bob, reply, ann.id) == status
    for socket, type, sender in ((bob_socket, "RECEIVED", ann), (ann_socket, "ACCEPTED", bob)):
        payload = {"fromPlayerId": sender.id, "fromUsername": sender.name}
        assert await socket.take() == [{"type": f"FRIEND_REQUEST_{type}", "payload": payload}]


@pytest.mark.parametrize("verb", ACTS)
async def test_a_bad_player_id_is_refused(server, verb):
    ann = await server.guest()
    before = await holdings(server)
    named = [ann.id, "nonsense", "bot:north", None, 7, str(uuid.UUID(int=1))]
    assert [await act(ann, verb, other) for other in named] == [400] * 5 + [404]
    assert await act(server, verb, ann.id) == 401
    assert await holdings(server) == before


class Model:
    """The contract, over sets of pairs."""

    def __init__(self):
        self.friends, self.requests, self.blocks = set(), set(), set()

    def act(self, verb, a, b):
        both = {(a, b), (b, a)}
        if verb in ("request", "accept") and both & self.blocks:
            return 403
        if verb == "request" and (a, b) in self.friends | self.requests:
            return 409
        if verb == "request" and (b, a) not in self.requests:
            self.requests.add((a, b))
            return 201
        if verb == "block":
            self.blocks.add((a, b))
            self.friends -= both
            self.requests -= both
            return 201
        held, pairs = {"unfriend": (self.friends, both), "unblock": (self.blocks, {(a, b)})}.get(
            verb, (self.requests, {(b, a)})
        )
        if not pairs <= held:
            return 404
        held -= pairs
        if verb in ("request", "accept"):
            self.friends |= both
        return 201 if verb == "request" else 200


async def test_random_dealings_match_the_contract_across_crashes(start_server):
    server, rng, model = await start_server(rate_limits=False), Random(5), Model()
    users, told, reached = await server.guests(4), set(), set()

    def hear(notice):
        if not isinstance(notice, FriendshipChanged):
            return
        a, b, are_friends = notice
        assert ((a, b) in told) != are_friends
        told.symmetric_difference_update({(a, b), (b, a)})

    for _ in range(10):
        await server.restart()
        held = server.core.players.friends
        server.core.players.notices.listeners.append(hear)
        for _ in range(150):
            [verb], (one, other) = rng.choices(ACTS, [6, 3, 2, 3, 1, 6]), rng.sample(users, 2)
            status = await act(one, verb, other.id)
            assert status == model.act(verb, one.id, other.id)
            reached.add((verb, status))
            ids = [user.id for user in users]
            assert {(a, b) for a in ids for b in held.of(a)} == model.friends == told
            assert {(a, b) for b in ids for a in held.pending_for(b)} == model.requests
            assert {(a, b) for a in ids for b in ids if held.blocks(a, b)} == model.blocks
    assert len(reached) == 13


async def test_the_blocked_list_keeps_the_first_instant(server, autojump_clock):
    ann, bob = await server.guests(2)
    when = iso(server.clock.now())
    await act(ann, "block", bob.id)
    await server.restart(down_for=60)
    await act(ann, "block", bob.id)
    blocked = [{"playerId": bob.id, "username": bob.name, "blockedAt": when}]
    assert (await ann.get("/api/players/blocked")).ok() == {"blocked": blocked}
    assert (await bob.get("/api/players/blocked")).ok() == {"blocked": []}


async def test_lists_are_limited(server, monkeypatch):
    for limit in ("MAX_FRIENDS", "MAX_REQUESTS", "MAX_BLOCKS"):
        monkeypatch.setattr(friends, limit, 1)
    ann, bob, cat, dan = await server.guests(4)
    await befriend(ann, bob)
    assert await act(ann, "request", cat.id) == 429
    assert await act(cat, "request", ann.id) == 201
    assert await act(ann, "accept", cat.id) == 429
    assert await act(cat, "request", dan.id) == 429
    assert await act(dan, "request", ann.id) == 429
    assert [await act(dan, "block", user.id) for user in (ann, ann, bob)] == [201, 201, 429]


async def test_asking_again_and_again_is_limited(server, autojump_clock):
    ann, bob = await server.guests(2)
    for _ in range(100):
        assert await act(ann, "request", bob.id) == 201
        assert await act(bob, "decline", ann.id) == 200
    assert await act(ann, "request", bob.id) == 429
