"""A family's Spades and a poker night, each from the form to the last word."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits, assert_laid_out
from tests.web.evening import AT_NORMAL_PACE, ONE_WAY_SECONDS, Friends
from tests.web.play_proxy import Proxy
from tests.web.steps import button, cards, dialog, main, session_of, state

pytestmark = pytest.mark.timeout(900 if AT_NORMAL_PACE else 300)


@pytest.fixture
def server(start_site):
    return start_site() if AT_NORMAL_PACE else start_site("--tick-ms", "0", "--hand-pause", "0.2")


@pytest.fixture
def friends(server, visit):
    with Proxy(server, ONE_WAY_SECONDS) as network:
        group = Friends(visit, network)
        yield group
        for page in group.phones.values():
            page.close()


def table_of(page):
    page.wait_for_url("**/table/*")
    return page.url.split("/")[-1]


def bid_or_play(page):
    page.locator(".bids button:text-is('3'), .hand button:enabled").first.tap()


def test_a_family_plays_spades_by_its_own_rules(server, friends):
    hands = 2 if AT_NORMAL_PACE else 1
    host = friends.start_form("Ann")
    host.get_by_label("Jokers").select_option(label="Two jokers")
    host.get_by_text("More settings").tap()
    host.get_by_label("Most hands").fill(str(hands))
    button(host, "Create").tap()
    table = table_of(host)
    friends.come_by_one_link(host, "Ben", "Cy")
    button(host, "Fill with bots").tap()
    expect(host.locator(".middle")).to_contain_text("Ann and Cy play against Ben and West bot")

    button(host, "Arrange seats").tap()
    for name in ("Ben", "Cy"):
        dialog(host).get_by_role("button", name=name).tap()
    expect(friends.phones["Cy"].locator(".middle")).to_contain_text("Ann and Ben play against Cy")
    button(dialog(host), "Close").tap()
    assert_laid_out(host)
    button(host, "Start the game").tap()
    expect(friends.phones["Ben"].locator(".table-head")).to_contain_text(re.compile("500.*jokers"))

    friends.play(bid_or_play, until=lambda: len(cards(host)) == 11)
    button(host, "Table").tap()
    button(host, "Pause").tap()
    for page in friends.phones.values():
        expect(page.locator(".dock")).to_contain_text("Play is paused.")
        expect(page.locator(".hand button:enabled")).to_have_count(0)
    held = cards(friends.phones["Cy"])
    friends.change_device("Cy")
    assert cards(friends.phones["Cy"]) == held
    button(host, "Resume").tap()
    friends.play(bid_or_play, until=lambda: len(cards(host)) == 8)
    friends.drop_out_and_return("Ben", witness=host)
    friends.play(bid_or_play, until=button(host, "Play again").is_visible)

    final = state(server, table, session_of(host))
    assert final["handNumber"] >= hands
    assert final["handHistory"][0]["teamBids"]["ns"] == 6
    for name, team in (("Ann", "ns"), ("Ben", "ns"), ("Cy", "ew")):
        page = friends.phones[name]
        expect(page.locator(".middle")).to_contain_text(
            "You win" if final["winner"] == team else "They win"
        )
        button(page, "Play again").tap()
        if name == "Ben":
            expect(host.locator(".dock")).to_contain_text("Waiting for Cy.")
    expect(host.locator(".hand .card")).to_have_count(13)


def stay_in_cheaply(page):
    """So that nobody runs out of chips."""
    stay = page.locator(".moves .go")
    price = int(stay.inner_text().partition("Call")[2] or 0)
    (stay if price <= 8 else button(page, "Fold")).tap()


def shown_nets(page):
    ledger = page.get_by_role("table", name="Ledger")
    names, nets = (ledger.locator(part).all_inner_texts() for part in ("th .clip", "td b"))
    numbers = (int(net.replace("\N{MINUS SIGN}", "-").replace(",", "")) for net in nets)
    return dict(zip(names, numbers, strict=True))


def test_friends_play_poker_and_settle_up(server, friends):
    host = friends.start_form("Ann")
    button(dialog(host), "Poker").tap()
    host.get_by_label("Seconds a turn").fill("90")
    host.get_by_text("More settings").tap()
    expect(host.get_by_label("Rake, in percent")).to_have_value("0")
    host.get_by_label("Rake, in percent").fill("25")
    host.get_by_label("No flop, no rake").uncheck()
    button(host, "Create").tap()
    table, ann = table_of(host), session_of(host)
    button(host, "Sit here").first.tap()
    button(host, "Sit down").tap()
    friends.come_by_one_link(host, "Ben", "Cy")
    button(host, "Add bot").first.tap()
    button(host, "Start with 4 players").tap()

    def play_a_hand_and_check_the_ledger(number):
        expect(host.locator(".pot")).to_contain_text("Pot")
        button(host, "Table").tap()
        button(host, "Pause").tap()
        expect(host.locator(".dock")).to_contain_text("Play pauses after this hand.")
        button(host, "Ledger").tap()
        friends.play(stay_in_cheaply, until=host.get_by_text("Play is paused.").is_visible)
        expect(host.locator(".evening .span")).to_contain_text(f"Hand {number}")
        ledger = server.call("GET", f"/api/tables/{table}/ledger", session=ann)
        nets = shown_nets(host)
        assert nets == {row["username"]: row["net"] for row in ledger["rows"]}
        assert len(nets) == 4
        assert sum(nets.values()) == -ledger["rake"] < 0
        return nets

    play_a_hand_and_check_the_ledger(1)
    friends.drop_out_and_return("Ben", witness=host)
    friends.change_device("Cy")
    button(host, "Table").tap()
    button(host, "Change blinds").tap()
    host.get_by_label("Small blind").fill("2")
    host.get_by_label("Big blind").fill(" 4 ")
    button(host, "Change from the next hand").tap()
    for number in range(2, 6 if AT_NORMAL_PACE else 3):
        button(host, "Resume").tap()
        nets = play_a_hand_and_check_the_ledger(number)
    expect(friends.phones["Cy"].locator(".table-head")).to_contain_text("blinds 2/4")

    button(host, "Table").tap()
    button(host, "End table").tap()
    button(dialog(host), "End table").tap()
    page = friends.phones["Cy"]
    expect(main(page)).to_contain_text(f"You finished with {200 + nets['Cy']} chips.")
    page.reload()
    expect(page.get_by_role("list", name="Payments")).to_contain_text("pays")
    assert shown_nets(page) == nets
    assert_fits(page)
    assert_accessible(page)
    with page.expect_download() as saved:
        button(page, "Download CSV").tap()
    rows = csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines())
    assert {row["username"]: int(row["net"]) for row in rows} == nets

    page.get_by_role("link", name="Cy").tap()
    expect(page.get_by_role("list", name="Sessions")).to_contain_text(f"Poker, {number} hands")
    expect(page.locator(".figures")).to_contain_text("10,000")
