import uuid
from random import Random
from urllib.parse import quote

from realtime.players import names
from realtime.players.results import Result
from realtime.runtime.instants import iso
from tests.players.people import register


async def search(user, text):
    found = (await user.get(f"/api/players/search?username={quote(text)}")).ok()["players"]
    return [player["username"] for player in found]


async def test_a_profile_shows_the_career_and_the_newest_20_games(server, autojump_clock):
    ann = await register(server, "Ann")
    for number in range(25):
        for player_id in (ann.id, "bot:east"):
            details = {"scoreNs": number, "scoreEw": -260}
            result = Result(
                f"g{number}", "spades", server.clock.now(), "north", number < 15, details
            )
            server.core.players.results.record(player_id, result)
    await server.core.runtime.journal.committed()
    await server.restart()
    profile = (await server.get(f"/api/profile/{ann.id.upper()}")).ok()
    recent = profile.pop("recentGames")
    assert profile == {
        "unscoredGames": [],
        "sessions": [],
        "playerId": ann.id,
        "username": "Ann",
        "avatar": {"icon": 1},
        "cosmetics": {"feltColor": "green", "cardBack": "standard-red"},
        "career": {"wins": 15, "losses": 10},
    }
    assert [game["scoreNs"] for game in recent] == list(range(24, 4, -1))
    assert recent[0] == {
        "gameId": "g24",
        "gameType": "spades",
        "playedAt": iso(server.clock.now()),
        "won": False,
        "seat": "north",
        "scoreNs": 24,
        "scoreEw": -260,
    }
    assert server.store.counts()["career"] == 1
    assert (await server.get("/api/profile/ann")).status == 400
    assert (await server.get(f"/api/profile/{uuid.UUID(int=1)}")).status == 404


async def test_search_agrees_with_a_scan(server):
    rng = Random(3)
    everybody = ["".join(rng.choices("aAb%_é", k=rng.randint(1, 4))) for _ in range(200)]
    searcher, *others = [await server.guest(name) for name in ["a", *everybody]]
    for leaver in others[150:]:
        (await leaver.post("/api/auth/logout")).ok()
    for _ in range(2):
        for prefix in ("a", " A ", "ab", "%", "_b", "É", "e\u0301a", "z"):
            typed = prefix.strip().lower().replace("e\u0301", "é")
            scan = sorted(n.lower() for n in everybody[:150] if n.lower().startswith(typed))
            assert [name.lower() for name in await search(searcher, prefix)] == scan[:20]
        await server.restart()


async def test_a_crowd_of_namesakes_neither_hides_a_player_nor_is_scanned(server, monkeypatch):
    searcher = await server.guest()
    for _ in range(5000):
        server.core.players.guests.admit("Sam", server.core.runtime.new_id())
    await register(server, "Sam")
    looked_at, rank = [], names._rank
    monkeypatch.setattr(names, "_rank", lambda player: looked_at.append(player) or rank(player))
    assert await search(searcher, "Sam (guest)") == ["Sam"] + ["Sam (guest)"] * 19
    assert 20 <= len(looked_at) < 50


async def test_search_has_limits(server, autojump_clock):
    ann, _ = await server.guests(2)
    for query in ("", "?username=", "?username=%20", f"?username={'x' * 51}"):
        assert (await ann.get(f"/api/players/search{query}")).status == 400
    assert (await server.get("/api/players/search?username=a")).status == 401
    assert await search(ann, "\u200b") == []
    answers = [await ann.get("/api/players/search?username=a") for _ in range(120)]
    assert [answer.status for answer in answers] == [200] * 119 + [429]
