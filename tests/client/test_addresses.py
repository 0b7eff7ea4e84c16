import pytest

from realtime.client import ClientError, Session, take_seat
from realtime.client.addresses import Address

SITE = "https://a.example"


@pytest.mark.parametrize(
    ("text", "url", "kind"),
    [
        (" a-1\r\n", None, "bare"),
        ("\ufeff'a-1'\u00a0", None, "bare"),
        (f"{SITE}/join/a-1", SITE, "join"),
        (f"{SITE}/cards/join/a-1/?x=1", f"{SITE}/cards", "join"),
        (f"<{SITE}/#/join/a-1>.", SITE, "join"),
        (f"{SITE}/api/tables/join-link/a-1", SITE, "join"),
        ("/join/a-1", None, "join"),
        (f"{SITE}/spectate/a-1", SITE, "spectate"),
        (f"{SITE}/#/table/a-1", SITE, "table"),
        (f"{SITE}#/TABLE/a-1", SITE, "table"),
        (f"{SITE}/?from=chat#/table/a-1", SITE, "table"),
        (f"{SITE}/%23/table/a-1", SITE, "table"),
        (f"{SITE}/#/ledger/a-1", SITE, "table"),
        (f"{SITE}/api/tables/a-1/state", SITE, "table"),
        ("#/table/a-1", None, "table"),
        ("a.example/#/table/a-1", SITE, "table"),
        ("localhost:3000/#/table/a-1", "http://localhost:3000", "table"),
        ("192.168.1.5/join/a-1", "http://192.168.1.5", "join"),
        ("http://table/join/a-1", "http://table", "join"),
    ],
)
def test_a_tables_address_is_read_as_people_copy_it(text, url, kind):
    assert Address.of_table(text) == (url, kind, "a-1", None)


@pytest.mark.parametrize("text", ["", SITE, f"{SITE}/#/profile/a", "a b", f"{SITE}/#/screen/a"])
def test_other_text_is_refused(text):
    with pytest.raises(ClientError, match="table"):
        Address.of_table(text)


def test_a_competitions_link_keeps_its_token():
    link = f" {SITE}/#/competitions/c?token=t-1\n"
    assert Address.of_competition(link) == (SITE, "competition", "c", "t-1")


class Inline:
    def __init__(self, server):
        self.server = server

    async def request(self, method, path, headers, body):
        answer = await self.server.exchange(method, path, headers, body, "127.0.0.1")
        return answer.status, answer.body


@pytest.mark.parametrize("field", ["inviteId", "token", "tableId"])
async def test_an_invite_seats_a_bot_at_a_private_table(server, field):
    host, bot = await server.guest(), await Session.guest(Inline(server))
    table = (await host.post("/api/tables", {"visibility": "private"})).ok()
    path = f"/api/tables/{table['tableId']}"
    invite = (await host.post(f"{path}/invite", {"playerId": bot.player_id})).ok()
    assert (await take_seat(bot, (table | invite)[field].upper())).table_id == table["tableId"]
