import re
from random import Random
from urllib.parse import quote

from realtime.api.native.players import GROUPS

FIELDS = ["email", "username", "password", "newPassword", "token", "playerId"]
TEXTS = ["", " ", "\0", "\ufeff", "ß" * 60, "x" * 5000, "😀" * 9, "a@b.example", "long enough"]
VALUES = [*TEXTS, *TEXTS, "\ud800", None, True, -1, 1e308, 10**30, [], {"a": {}}]
BODIES = [b"null", b"[]", b"{", b"\xff\xfe", b"[" * 9000, b'{"email": 1e999}']


async def test_no_input_gives_a_500(start_server):
    server, rng, seen = await start_server(rate_limits=False), Random(1), set()
    for route in (route for group in GROUPS for route in group.routes):
        for _ in range(60):
            user = await server.guest()
            path = re.sub("<.*>", quote(rng.choice([*TEXTS[1:], user.id])), route.path)
            text = quote(rng.choice(TEXTS))
            fields = {name: rng.choice(VALUES) for name in rng.sample(FIELDS, rng.randint(3, 6))}
            header = rng.choice(["x-session-id", "x-player-id", "authorization", "x-a", "x-b"])
            answer = await user.request(
                route.method,
                f"{path}?token={text}&username={text}",
                rng.choice(BODIES) if rng.random() < 0.2 else fields,
                {header: f"Bearer {text}\xff"},
            )
            assert answer.status in (route.status, *route.refusals), (route.path, answer)
            assert isinstance(answer.json, dict)
            seen.add(answer.status)
    assert seen >= {200, 201, 302, 400, 401}
