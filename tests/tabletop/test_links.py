import pytest

from realtime.api.table_place.links import play_link
from tests.tabletop.kit import duel

STOCK = "https://client.example"


@pytest.mark.parametrize(
    ("base", "client", "expected"),
    [
        ("https://us.example/cards", None, "https://us.example/cards/play?lobby=den&seat=1"),
        ("https://us.example", STOCK, f"{STOCK}/play?lobby=den&seat=1&server=us.example"),
        (
            "https://us.example/a",
            f"{STOCK}/play",
            f"{STOCK}/play?lobby=den&seat=1&server=us.example/a",
        ),
        ("http://127.0.0.1:3000", STOCK, f"{STOCK}/play?lobby=den&seat=1&server=localhost:3000"),
    ],
)
def test_a_seat_link(base, client, expected):
    assert play_link(base, client, "den", 1) == expected


async def test_the_setting_points_links_at_a_stock_client(start_server):
    server = await start_server(tabletop_client_url=STOCK)
    answer = (await server.post("/v1/lobbies", duel(lobby="den"))).ok()
    assert answer["lobby_url"] == f"{STOCK}/play?lobby=den&server=localhost"
