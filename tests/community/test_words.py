"""Mutes, renames, reports and notices."""

import trio

from realtime.community import acts
from realtime.community.recent_chat import LINES_KEPT
from realtime.runtime.instants import DAY
from tests.community.kit import HOME, bot_of, refusal, relay
from tests.competitions.kit import payloads
from tests.players.people import PASSWORD, form, register
from tests.support.inline import Caller
from tests.support.tables import TableHandle, spades_table, types_of, waiting_table
from tests.tabletop.kit import provision

MUTED = (403, "MUTED")


async def say(socket, table, text):
    await trio.sleep(1)
    return await socket.send("CHAT", tableId=table.id, text=text)


async def report(reporter, player, **body):
    return await reporter.post("/api/reports", {"playerId": player.id, **body})


async def test_a_mute_covers_all_that_others_would_read(server, operator, autojump_clock):
    pest = await server.guest("Pest")
    bot = await bot_of(pest)
    at_tabletop = await pest.connect(relay(await provision(server)))
    await operator.do(f"players/{pest.id}/mute", reason="Rude")
    for name, is_refused in (("Rude word", True), ("Pest", False)):
        at_tabletop.send_raw({"type": "move", "n": 1, "value": {"do": "name", "name": name}})
        assert ("refused" in (await at_tabletop.take())[-1]["answers"][0]) == is_refused
    await server.restart()
    for speaker in (pest, bot):
        made = await speaker.post("/api/games/spades/tables", {"name": "Rude word"})
        table = TableHandle(made.ok()["tableId"], speaker)
        assert "Rude word" not in str(await table.state())
        (answer,) = await say(await table.watch(speaker), table, "Rude word")
        assert answer["payload"]["code"] == "MUTED"
    league = {"format": "league", "gameType": "arena", "name": "Rude word"}
    made = (await pest.post("/api/competitions", league)).ok()
    assert "Rude word" not in str(
        (await pest.get(f"/api/competitions/{made['competitionId']}")).ok()
    )
    assert refusal(await pest.post("/api/auth/guest-name", {"username": "Rude word"})) == MUTED
    assert refusal(await pest.post("/api/auth/register", form("Rude"))) == MUTED
    assert refusal(await pest.post("/api/auth/keys", {"name": "Rude word"})) == MUTED
    await operator.undo(f"players/{pest.id}/mute")
    assert types_of(await say(await table.watch(bot), table, "Sorry")) == ["CHAT"]
    assert refusal(await operator.delete(f"/api/admin/players/{pest.id}/mute"))[0] == 409


async def test_a_given_name_shows_at_once_and_stays_until_it_is_undone(server, operator):
    pest = await server.guest("Rude")
    socket = await (await waiting_table(server, pest)).watch(pest)
    for name in ("Sam", " Sam  Two "):
        await operator.do(f"players/{pest.id}/name", username=name)
    assert "PLAYER_RENAMED" in await socket.types()
    await server.restart()
    assert (await pest.get("/api/auth/me")).ok()["username"] == "Sam Two"
    assert (await pest.post("/api/auth/guest-name", {"username": "Rude"})).status == 403
    await operator.undo(f"players/{pest.id}/name")
    assert (await pest.get("/api/auth/me")).ok()["username"] == "Rude"
    (await pest.post("/api/auth/guest-name", {"username": "Polite"})).ok()


async def test_renaming_an_account_keeps_registered_names_unique(server, operator):
    pest, guest = await register(server, "Rude"), await server.guest("Sam")
    await register(server, "Ann")
    path = f"/api/admin/players/{pest.id}/name"
    assert refusal(await operator.post(path, {"username": "ann"})) == (409, "USERNAME_TAKEN")
    assert refusal(await operator.post(path, {"username": "a\nb"})) == (400, "INVALID_USERNAME")
    assert not await operator.acts()
    (await operator.post(path, {"username": "Sam"})).ok()
    assert (await guest.get("/api/auth/me")).ok()["username"] == "Sam (guest)"
    await register(server, "Rude", email="other@example.org")
    assert refusal(await operator.delete(path)) == (409, "USERNAME_TAKEN")
    assert "Rude" in str(await operator.read("log"))
    (await pest.request("DELETE", "/api/auth/me", {"password": PASSWORD})).ok()
    await server.restart()
    (act,) = (await operator.read("log"))["acts"]
    assert (act["player"]["username"], act["detail"]) == ("Former player", "")


async def test_players_are_found_by_any_of_their_marks(server, operator):
    ann, joanna = await register(server, "Ann"), await server.guest("Joanna", HOME)
    for search, expected in [
        ("%20ANN", [ann, joanna]),
        ("ann&exact=true", [ann]),
        ("ann@example", [ann]),
        (HOME, [joanna]),
        (joanna.id.upper(), [joanna]),
        ("nobody", []),
    ]:
        found = (await operator.read(f"players?search={search}"))["players"]
        assert [row["playerId"] for row in found] == [user.id for user in expected], search


async def test_a_report_quotes_only_what_the_server_saw_the_reporter_hear(
    server, operator, autojump_clock
):
    table = await spades_table(server)
    pest, victim = table.users[:2]
    private = await waiting_table(server, pest)
    await say(await private.watch(pest), private, "A secret")
    pests, victims = await table.watch(pest), await table.watch(victim)
    await say(victims, table, "Hello")
    await say(pests, table, " An insult ")
    for number in range(LINES_KEPT - 10):
        await say(pests, table, f"Padding {number}")
    await operator.do(f"tables/{table.id}/terminate")
    await server.restart()
    filed = (await report(victim, pest, reason="Look", line="An insult")).ok()
    assert (await report(victim, pest, reason="Look", line="An insult")).ok() == filed
    await trio.sleep(1)
    (await report(victim, pest, line="Words that were never said")).ok()
    assert (await report(await server.guest(), pest, line="An insult")).status == 400
    await server.restart()
    latest, first = (await operator.read("reports"))["reports"]
    padding = [f"Padding {number}" for number in range(5)]
    assert [line["text"] for line in first["chat"]] == ["Hello", "An insult", *padding]
    assert [line["playerId"] for line in first["chat"][:2]] == [victim.id, pest.id]
    assert latest["chat"][-1]["text"] == f"Padding {LINES_KEPT - 11}"
    assert "never said" not in str(latest)
    await operator.do(f"reports/{filed['reportId']}/close")
    await server.restart()
    assert (await operator.read("reports"))["total"] == 1
    assert (await operator.read("reports?closed=true"))["reports"][0]["closedAt"]


async def test_a_reported_guest_cannot_sign_out_of_reach(server, operator, autojump_clock):
    victim, pest = await server.guest(), await server.guest("Pest", HOME)
    (await report(victim, pest, reason="Their name")).ok()
    (await pest.post("/api/auth/logout")).ok()
    await trio.sleep(1)
    await server.restart()
    (row,) = (await operator.read(f"players?search={pest.id}"))["players"]
    assert (row["kind"], row["address"]) == ("deleted", HOME)
    await operator.ban(pest)
    assert (await Caller(server, address=HOME).post("/api/auth/guest")).status == 403
    await server.restart(down_for=90 * DAY)
    assert (await operator.read("reports"))["total"] == 0


async def test_reports_are_limited(server):
    victim, pest = await server.guests(2)
    assert (await report(victim, victim, reason="Me")).status == 400
    assert (await report(victim, pest, reason="x" * 501)).status == 400
    statuses = [(await report(victim, pest, reason=str(n))).status for n in range(11)]
    assert statuses == [201] * 10 + [429]


async def test_a_notice_reaches_every_socket_until_it_runs_out(server, operator, autojump_clock):
    player, lobby = await server.guest(), await provision(server)

    async def connect():
        return await player.connect(), await server.connect(relay(lobby))

    async def heard(at_table, at_tabletop):
        at_tables = [payload["text"] for payload in payloads(await at_table.take(), "NOTICE")]
        return at_tables + [m["value"] for m in await at_tabletop.take() if m["type"] == "notice"]

    sockets = await connect()
    await operator.do("notice", text=" Restart\nat ten ", minutes=5)
    assert await heard(*sockets) == ["Restart at ten"] * 2
    await server.restart()
    sockets = await connect()
    assert await heard(*sockets) == ["Restart at ten"] * 2
    stock = await server.connect(f"/ws?lobby={lobby}&player=stock")
    assert (await stock.take())[-1]["value"].endswith("Restart at ten")
    await trio.sleep(301)
    assert await heard(*sockets) == [None] * 2
    assert (await server.get("/api/community")).ok()["notice"] is None


async def test_the_log_keeps_its_latest_acts_in_order(server, operator, monkeypatch):
    monkeypatch.setattr(acts, "ACTS_KEPT", 4)
    for number in range(1, 12):
        await operator.do("notice", text=str(number))
    await server.restart()
    assert [a["detail"] for a in (await operator.read("log"))["acts"]] == ["11", "10", "9", "8"]
