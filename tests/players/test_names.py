import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from realtime.players.names import distinct_names, fold, tidy
from realtime.players.player import Account, Player
from tests.players.people import form, log_in, register, signed_in, store_account

AWKWARD = st.text("aAß ıİ\n\u200b\u200c\u200d\u202e\ufe0f\u0301\u3164\u0645\U0001f3f4", max_size=12)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\ufeff Friday\r\nnight\u2028 game ", "Friday night game"),
        ("Fri\u200bday \u202ethgin\0", "Friday thgin"),
        ("An\u200dn\u00ad\u3164", "Ann"),
        ("Cafe\u200b\u0301", "Caf\u00e9"),
        ("\u200b\u200d \u2800", ""),
    ],
)
def test_what_is_hidden_goes(typed, kept):
    assert tidy(typed) == kept


@pytest.mark.parametrize(
    "name",
    [
        "\U0001f468\u200d\U0001f469\u200d\U0001f467",
        "\u2764\ufe0f\u200d\U0001f525 1\ufe0f\u20e3",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
        "\u0dc1\u0dca\u200d\u0dbb\u0dd3",
    ],
    ids=["family", "heart and keycap", "flag", "Persian", "Sinhala"],
)
async def test_joiners_that_are_needed_stay(server, name):
    assert (await server.guest(name)).name == name


@settings(derandomize=True, max_examples=300, deadline=None)
@given(AWKWARD)
def test_tidying_changes_nothing_that_is_compared(text):
    assert fold(tidy(text)) == fold(text)
    assert bool(tidy(text)) == bool(fold(text))


async def test_a_name_is_kept_tidy(server):
    assert (await server.guest("Ot\u200bter  One")).name == "Otter One"


@pytest.mark.parametrize(("name", "typed"), [("İpek", "ipek"), ("Strauß", " STRAUSS")])
async def test_a_search_compares_as_a_sign_up_does(server, name, typed):
    owner = await register(server, name, email="a@example.org")
    found = await (await server.guest()).get(f"/api/players/search?username={typed}")
    assert [player["playerId"] for player in found.ok()["players"]] == [owner.id]
    rival = form(typed, email="b@example.org")
    assert (await server.post("/api/auth/register", rival)).status == 409


async def test_look_alike_accounts_of_format_1_keep_working(server):
    big = await store_account(server, "Heron", "big@example.org")
    small = await store_account(server, "heron", "small@example.org")
    assert await signed_in(big) and await signed_in(small)
    assert (await log_in(server, "big")).ok()["username"] == "Heron"
    assert (await log_in(server, "small")).ok()["username"] == "heron"
    found = (await (await server.guest()).get("/api/players/search?username=HER")).ok()
    assert {player["playerId"] for player in found["players"]} == {big.id, small.id}
    assert (await server.post("/api/auth/register", form("HERON"))).status == 409


@pytest.mark.parametrize(
    ("guests", "accounts", "shown"),
    [
        (["Otter", "otter", "Otter"], [], ["Otter", "otter 2", "Otter 3"]),
        (["Otter", "Otter", "Otter 2"], [], ["Otter", "Otter 3", "Otter 2"]),
        (["Heron"], ["Heron", "heron"], ["Heron 2", "Heron", "heron"]),
        (["x" * 50] * 2, [], ["x" * 50, "x" * 48 + " 2"]),
    ],
)
def test_names_at_one_table_are_distinct(guests, accounts, shown):
    people = [Player(f"g{n}", name) for n, name in enumerate(guests)]
    people += [Player(name, name, account=Account("", "")) for name in accounts]
    names = distinct_names(people + people)
    assert [names[player.id] for player in people] == shown
