import re

from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.steps import (
    await_turn,
    bid,
    button,
    cards,
    dialog,
    expect_my_turn,
    new_table,
    press,
    state,
    tab_to,
)

BOTS = ("east", "south", "west")


def test_a_newcomer_holds_cards_after_one_click_on_a_light_page(site, visit):
    page = visit(site, phone=True, dark=True)
    expect(page.get_by_role("heading", name="Open tables")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Play Spades").tap()

    expect(page.locator(".hand svg.card")).to_have_count(13)
    expect_my_turn(page)
    expect(page.get_by_text("How many tricks will you take?")).to_be_visible()
    assert_laid_out(page)
    # In later hands the dealer's marker stands above the top plate.
    strip, plate, marker, own = (
        page.locator(part).bounding_box()
        for part in (".score-strip", ".at-t .plate", ".marker", ".plate:has(.marker)")
    )
    assert plate["y"] - (own["y"] - marker["y"]) > strip["y"] + strip["height"] - 1
    assert_accessible(page)
    loaded = page.evaluate("performance.getEntries().map(entry => entry.encodedBodySize ?? 0)")
    assert 20_000 < sum(loaded) < 150_000


def test_a_guest_finishes_a_game_by_keyboard_and_steps_through_a_hand(site, visit):
    guest = site.guest()
    table = new_table(site, guest, bots=BOTS)
    page = visit(site, f"/#/table/{table}", guest)
    # Bidding 13 makes it a short game.
    while "Play again" not in (offered := await_turn(page)):
        press(page, -2 if "Nil" in offered else 0)

    final = state(site, table, guest)
    expect(page.locator(".middle")).to_contain_text(
        "You win" if final["winner"] == "ns" else "They win"
    )
    high, low = (
        str(score).replace("-", "\N{MINUS SIGN}")
        for score in sorted(final["scores"].values(), reverse=True)
    )
    expect(page.locator(".middle p")).to_have_text(f"{high} to {low}")
    rows = page.get_by_role("region", name="Score sheet").locator("tbody tr")
    expect(rows).to_have_count(final["handNumber"])
    expect(rows.last).to_contain_text(str(final["scores"]["ns"]).replace("-", "\N{MINUS SIGN}"))
    assert_accessible(page)

    button(page, "Hands").click()
    button(page, "Replay hand 1").click()
    expect(dialog(page).locator(".replay-seat svg")).to_have_count(52)
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(dialog(page)).to_contain_text("East bot plays the")
    expect(dialog(page).locator(".replay-seat svg")).to_have_count(51)
    assert_accessible(page)
    page.keyboard.press("Escape")

    tab_to(page, "Play again")
    expect(page.get_by_role("heading", name="Hand 1")).to_be_visible()


def test_legal_cards_are_marked_and_a_finished_trick_is_held(site, visit):
    guest = site.guest()
    table = new_table(site, guest, bots=BOTS)
    bid(site, table, guest, 5)
    page = visit(site, f"/#/table/{table}", guest, pace="normal")
    assert len(await_turn(page)) == len(state(site, table, guest)["validCards"])
    assert_laid_out(page)

    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.locator(".hand button:enabled").first.click()
    expect(page.locator(".dock")).to_contain_text("takes the trick")
    page.clock.run_for(1000)
    expect(page.locator(".trick .card")).to_have_count(4)
    expect(page).not_to_have_title(re.compile("^Your turn"))
    page.clock.run_for(400)
    expect(page.locator(".trick .card")).to_have_count(0)
    page.clock.resume()
    expect_my_turn(page)
    last = page.get_by_role("group", name="Last trick").locator(".card + p")
    expect(last).to_have_text(["East bot", "South bot", "West bot", guest["username"]])


def test_blind_nil_is_bid_unseen_and_two_cards_are_swapped(site, visit):
    guest = site.guest()
    table = new_table(site, guest, bots=BOTS)

    def post(move, **body):
        site.call("POST", f"/api/tables/{table}/{move}", body, guest)

    while not (view := state(site, table, guest))["blindNilEligible"]:
        if view["gameOver"]:
            post("rematch")
        elif "validCards" in view:
            post("play", card=view["validCards"][0])
        elif "prompt" in view:
            post("bid", bid=13)

    page = visit(site, f"/#/table/{table}", guest, phone=True)
    expect(button(page, "Blind nil")).to_be_visible()
    assert cards(page) == ["hidden card"] * 13
    press(page, 1)
    held = await_turn(page)
    passed = held[:2]
    assert_laid_out(page)
    for key in ["ArrowRight", "Space", "ArrowRight", "Space", "ArrowLeft", "ArrowLeft", "Enter"]:
        page.keyboard.press(key)
    await_turn(page)
    assert len(set(cards(page)) - set(passed)) == 13
    expect(page.get_by_role("group", name="North")).to_contain_text("blind nil")
    received = set(cards(page)) - set(held)
    page.reload()
    marked = page.locator(".hand button:has(.badge) .card")
    expect(marked).to_have_count(2)
    assert {card.get_attribute("aria-label") for card in marked.all()} == received
