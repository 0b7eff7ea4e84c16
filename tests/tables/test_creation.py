import json
from pathlib import Path

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.support.inline import Caller
from tests.support.tables import POKER, befriend, chip_table

CASES = Path(__file__).parents[3] / "shared" / "contracts" / "table-settings-cases.json"
TABLE = {"tableId": "ABC123", "gameType": "poker", "settings": POKER}


async def bearer(server):
    user = await server.guest()
    token = (await user.post("/api/auth/token")).ok()["token"]
    caller = Caller(server, {"Authorization": f"Bearer {token}"})
    caller.id = user.id
    return caller


def paths(answer):
    assert (answer.status, answer.json["error"]) == (400, "validation_failed")
    return [issue["path"] for issue in answer.json["issues"]]


async def test_a_table_is_created_once_and_stored(server):
    caller = await bearer(server)
    assert (await server.post("/api/tables", TABLE)).status == 401
    made = await caller.post("/api/tables", TABLE | {"settings": POKER | {"extra": 1}})
    assert (made.status, made.json) == (
        200,
        {"tableId": "ABC123", "gameType": "poker", "status": "active"},
    )
    await server.restart()
    again = await caller.post("/api/tables", TABLE)
    assert (again.status, again.json) == (409, {"error": "table_exists"})
    assert (await caller.get("/api/tables/ABC123/state")).json["table"]["settings"] == POKER


async def test_missing_fields_have_their_own_errors(server):
    caller = await bearer(server)
    assert (await caller.post("/api/tables")).json == {"error": "missing_table_id"}
    assert (await caller.post("/api/tables", {"tableId": "A"})).json == {
        "error": "missing_game_type"
    }
    assert (await caller.post("/api/tables", b"{")).json == {"error": "invalid_json"}
    with_session = await (await server.guest()).post("/api/tables", {"gameType": "poker"})
    assert with_session.json == {"error": "missing_table_id"}


@pytest.mark.parametrize("table_id", ["", "a b", "a/b", "é", "x" * 65, "A\n", "join-link", 7, []])
async def test_a_bad_id_fails_validation(server, table_id):
    answer = await (await bearer(server)).post("/api/tables", TABLE | {"tableId": table_id})
    assert paths(answer) == [["tableId"]]


async def test_every_fault_is_reported_at_once(server):
    caller = await bearer(server)
    assert paths(await caller.post("/api/tables", TABLE | {"gameType": "chess"})) == [["gameType"]]
    settings = POKER | {"maxPlayers": 10, "maxBuyIn": 40, "deckSeed": "x"}
    body = TABLE | {
        "settings": settings,
        "spectating": 1,
        "visibility": "private",
        "joinPolicy": "open",
    }
    expected = [["maxPlayers"], ["maxBuyIn"], ["deckSeed"], ["spectating"], ["joinPolicy"]]
    assert paths(await caller.post("/api/tables", body)) == expected


@pytest.mark.skipif(not CASES.exists(), reason="the settings cases are not here")
async def test_the_settings_cases(start_server):
    server = await start_server(test_mode=True, rate_limits=False)
    caller = await bearer(server)
    cases = json.loads(CASES.read_text())
    assert len(cases) > 50
    for number, case in enumerate(cases):
        text = json.dumps(case["settings"]) if "settings" in case else case.get("settingsText")
        settings = "" if text is None else f',"settings":{text}'
        body = f'{{"tableId":"C{number}","gameType":"{case["gameType"]}"{settings}}}'
        answer = await caller.post("/api/tables", body.encode())
        if "issues" in case:
            assert answer.json == {"error": "validation_failed", "issues": case["issues"]}, case[
                "name"
            ]
        else:
            assert answer.status == 200, case["name"]
            shown = (await caller.get(f"/api/tables/C{number}/state")).json["table"]["settings"]
            case["parsed"].pop("deckSeed", None)
            assert shown == case["parsed"], case["name"]


async def test_each_call_has_a_span_with_its_result(server):
    exported, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exported))
    server.core.runtime.tracer = provider.get_tracer("test")
    caller = await bearer(server)
    for body in (TABLE, TABLE, TABLE | {"settings": {}}):
        await caller.post("/api/tables", body)
    spans = exported.get_finished_spans()
    assert {span.name for span in spans} == {"admin.tables.create"}
    assert [s.attributes["result"] for s in spans] == ["created", "replay", "validation_failed"]
    assert dict(spans[0].attributes) == {
        "table.id": "ABC123",
        "table.game_type": "poker",
        "settings.max_players": 6,
        "auth.user_id": caller.id,
        "result": "created",
    }


async def test_guessing_the_id_of_a_table_that_is_not_public_gets_nobody_in(server):
    table = await chip_table(server, options={"visibility": "friends-only"})
    stranger, friend, invited, linked = await server.guests(4)
    await befriend(friend, table.host)
    await table.do(table.host, "invite", playerId=invited.id)
    for way in ("arrive", "join"):
        assert (await table.do(stranger, way)).status == 403
    assert (await stranger.get(f"{table.path}/hands")).status == 403
    assert (await table.deposit(stranger)).json == {"error": "forbidden"}
    assert (await table.do(friend, "join")).status == 200
    assert (await table.do(invited, "join")).status == 200
    assert (await table.do(linked, "arrive", token=await table.link())).status == 200


SPADES_FORMS = {
    "spades server": lambda rules: ("/api/tables", rules | {"name": None}),
    "by id": lambda rules: (
        "/api/tables",
        {"tableId": "T", "gameType": "spades", "settings": rules},
    ),
    "native": lambda rules: ("/api/games/spades/tables", {"settings": rules}),
}


@pytest.mark.parametrize("form", SPADES_FORMS.values(), ids=SPADES_FORMS)
async def test_house_rules_are_taken_in_every_form_and_kept(server, form):
    host = await server.guest()
    refused = await host.post(*form({"targetscore": 300}))
    assert refused.status == 400 and "Did you mean 'targetScore'?" in str(refused.json)
    chosen = {"rules": "standard", "targetScore": 300, "losingScore": None, "jokers": "deuce"}
    path = "/api/tables/" + (await host.post(*form(chosen))).ok()["tableId"]
    for seat in ("east", "south", "west"):
        (await host.post(f"{path}/add-bot", {"seat": seat})).ok()
    await server.restart()
    view = (await host.get(f"{path}/state")).ok()
    assert view["table"]["settings"] == chosen
    in_force = [view["rules"][name] for name in ("targetScore", "losingScore", "jokers", "bidding")]
    assert in_force == [300, None, "deuce", "individual"]


async def test_a_setting_beside_settings_is_not_ignored(server):
    body = {"tableId": "T", "gameType": "spades", "targetScore": 500}
    assert paths(await (await bearer(server)).post("/api/tables", body)) == [["targetScore"]]
