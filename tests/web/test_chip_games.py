import re

import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.conftest import PHONE
from tests.web.steps import POKER, await_turn, button, dialog, new_table, press, tab_to, unique


def test_two_people_play_poker_to_a_showdown_by_keyboard(start_site, visit):
    site = start_site("--hand-pause", "60")
    ann, ben = site.guest("Ann"), site.guest("Ben")
    table = new_table(site, ann, "poker", POKER)
    first = visit(site, f"/#/table/{table}", ann)
    button(first, "Sit here").first.click()
    button(dialog(first), "Sit down").click()
    expect(first.locator(".plate", has_text="Ann")).to_contain_text("200")
    second = visit(site, "/", ben, phone=True)
    button(second, "Join").click()
    dialog(second).get_by_label("Chips to bring", exact=True).fill("100")
    button(dialog(second), "Sit down").click()

    assert await_turn(first)[:3] == ["Fold", "Call 1", "Raise to 4"]
    expect(first.get_by_role("timer")).to_be_visible()
    expect(first.get_by_label("Dealer button")).to_be_visible()
    expect(first.locator(".hole .back")).to_have_count(2)
    assert_accessible(first)
    press(first, await_turn(first).index("Pot"))
    tab_to(first, "Raise to 6")
    assert await_turn(second)[1] == "Call 4"
    for page in [second, *[second, first] * 3]:
        await_turn(page)
        press(page, 1)

    for page in (first, second):
        expect(page.locator(".pot")).to_contain_text(re.compile(r"(Ann|Ben) wins (12|6) \("))
        expect(page.locator(".board svg")).to_have_count(5)
    # Ben is first to show, so Ann sees his cards whoever wins.
    expect(first.locator(".hole svg")).to_have_count(4)
    assert_accessible(second)

    button(second, "Top up").click()
    dialog(second).get_by_label("Chips to bring", exact=True).fill("50")
    button(second, "Add chips").click()
    expect(second.get_by_role("region", name="Your chips")).to_contain_text("9,850")
    button(second, "Sit out").click()
    expect(first.locator(".dock")).to_contain_text("Play starts when two players have chips")
    button(second, "Deal me in").click()
    expect(button(second, "Sit out")).to_be_visible()

    button(first, "Hands").click()
    for label, start in [("Download hands", '{"handNumber":1'), ("Download as PHH", "[1]\n")]:
        with first.expect_download() as saving:
            button(first, label).click()
        assert saving.value.path().read_text().startswith(start)
    button(first, "Replay hand 1").click()
    dialog(first).get_by_label("Step").press("End")
    expect(dialog(first).locator(".caption")).to_contain_text("wins")


@pytest.mark.parametrize("seats", [4, 9])
def test_a_full_poker_table_fits_both_screens(site, visit, seats):
    host = site.guest(unique("A name that is far too long for any plate"))
    table = new_table(site, host, "poker", POKER | {"maxPlayers": seats}, bots=range(1, seats))
    site.call("POST", "/api/deposit", {"tableId": table, "amount": 200}, host)
    page = visit(site, f"/#/table/{table}", host)
    await_turn(page)
    assert_laid_out(page)
    page.set_viewport_size(PHONE)
    assert_laid_out(page)


def test_an_arena_match_is_played_by_keyboard_and_leaving_returns_the_chips(start_site, visit):
    site = start_site("--hand-pause", "60")
    guest = site.guest()
    settings = {"maxPlayers": 3, "scoreTarget": 15}
    table = new_table(site, guest, "arena", POKER | settings, bots=(1, 2), visibility="private")
    site.call("POST", "/api/deposit", {"tableId": table, "amount": 200}, guest)
    page = visit(site, f"/#/table/{table}", guest)
    assert await_turn(page) == [str(card) for card in range(1, 14)]
    assert_laid_out(page)
    assert_accessible(page)
    result = page.get_by_role("heading", name="wins 150 chips")
    while True:
        page.locator(".hand button:enabled").or_(result).first.wait_for()
        if result.count():
            break
        press(page, -1)

    won = guest["username"] in result.inner_text()
    button(page, "Leave table").click()
    button(dialog(page), "Leave table").click()
    expect(page.get_by_role("heading", name="Open tables")).to_be_visible()
    wallet = site.call("GET", "/api/wallet", session=guest)
    assert wallet == {"balance": 10_100 if won else 9_950, "atTables": 0}
    assert site.call("GET", "/api/player/tables", session=guest)["tables"] == []


@pytest.mark.parametrize(
    ("visibility", "said", "balance"),
    [("private", "You take 200 chips", 10_000), ("public", "you take 199 chips", 9_999)],
)
def test_leaving_in_mid_hand_costs_what_the_dialog_says(site, visit, visibility, said, balance):
    host = site.guest()
    table = new_table(site, host, "poker", POKER, bots=[1], visibility=visibility)
    site.call("POST", "/api/deposit", {"tableId": table, "amount": 200}, host)
    page = visit(site, f"/#/table/{table}", host)
    assert await_turn(page)[:2] == ["Fold", "Call 1"]
    button(page, "Leave table").click()
    expect(dialog(page)).to_contain_text(said)
    button(dialog(page), "Leave now").click()
    expect(page.get_by_role("heading", name="Open tables")).to_be_visible()
    assert site.call("GET", "/api/wallet", session=host) == {"balance": balance, "atTables": 0}


@pytest.mark.parametrize(
    ("game", "held", "count"), [("poker", ".mine svg", 2), ("arena", ".hand .card", 13)]
)
def test_one_press_starts_a_game_against_bots(site, visit, game, held, count):
    page = visit(site)
    tab_to(page, f"Play {game}")
    expect(page.locator(held)).to_have_count(count)
