"""One tap does one thing, and the page says what is so."""

import re
import time

from playwright.sync_api import expect

from tests.web.checks import assert_accessible
from tests.web.steps import (
    POKER,
    UNREACHABLE,
    act_on,
    await_echo,
    await_turn,
    button,
    buy_in,
    dialog,
    main,
    move,
    new_table,
    own_tables,
    state,
)


def lose_next_reply(page, address):
    lost = []

    def carry_out_and_drop(route):
        if lost or route.request.method != "POST":
            return route.fallback()
        lost.append(route.fetch())
        return route.abort()

    page.route(address, carry_out_and_drop)


def test_a_double_tap_makes_one_move(site, visit):
    guest, rival = site.guest(), site.guest()
    table = new_table(site, guest, "nim", {"stones": 60})
    act_on(site, table, rival, "sit", seat=1)
    page = visit(site, f"/#/table/{table}", guest, phone=True, double_taps=True)
    await_turn(page)
    box = button(page, "Take 1").bounding_box()
    touch = page.context.new_cdp_session(page)

    def tap(at):
        """The touch carries its own time, so a slow machine makes no difference."""
        point = {"x": box["x"] + 20, "y": box["y"] + 20}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at}
            )

    start = time.time()
    tap(start)
    move(site, table, rival, {"type": "take", "amount": 9})
    expect(page.get_by_role("definition").first).to_have_text("50")
    # The same button is under the finger again.
    tap(start + 0.3)
    # A socket's messages are answered in order, so any move has been made by now.
    await_echo(page)
    assert state(site, table, guest)["pile"] == 50
    tap(start + 0.9)
    expect(page.get_by_role("definition").first).to_have_text("49")


def test_a_host_is_asked_for_a_name_and_lost_replies_repeat_nothing(site, visit):
    guest = site.guest()
    page = visit(site, "/", guest, allow=f"{UNREACHABLE}|status of 4")
    button(page, "Create a table").click()
    page.get_by_label("Seconds a turn").fill("abc")
    button(page, "Create").click()
    expect(page.get_by_label("Seconds a turn")).to_have_accessible_description(
        "Enter a whole number, in digits."
    )

    page.get_by_label("Your name").fill("Hana")
    page.get_by_label("Seconds a turn").fill("")
    # The first table is given up for one of another game, and that one is asked for twice.
    for game in ("Spades", "Poker"):
        button(dialog(page), game).click()
        lose_next_reply(page, "**/api/games/*/tables")
        button(page, "Create").click()
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    button(page, "Create").click()
    button(page, "Sit here").first.click()
    assert [row["gameType"] for row in own_tables(site, guest)] == ["poker"]

    dialog(page).get_by_label("Chips to bring", exact=True).fill("60")
    lose_next_reply(page, "**/api/tables/*/buy-in")
    dialog(page).locator("button.primary").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    dialog(page).locator("button.primary").click()
    expect(dialog(page)).to_have_count(0)
    expect(page.locator(".plate", has_text="Hana")).to_contain_text("60")
    assert site.call("GET", "/api/wallet", session=guest)["atTables"] == 60


def test_a_screen_says_that_it_is_loading_or_has_failed(site, visit):
    guest = site.guest()
    table = new_table(site, guest)
    page = visit(site, "/join/", guest, allow=UNREACHABLE)
    expect(main(page)).to_contain_text("This is not a whole link")

    page.route("**/api/lobby/tables?*", lambda route: route.abort())
    page.goto(site.url)
    lobby = page.get_by_role("region", name="Open tables")
    expect(lobby.get_by_role("alert")).to_contain_text("cannot be reached")
    assert_accessible(page)
    page.unroute("**/api/lobby/tables?*")
    button(lobby, "Try again").click()
    expect(lobby.get_by_role("listitem").first).to_be_visible()

    held = []
    for part in ("**/app/table/page.js", "**/api/games"):
        page.route(part, lambda route: held.append(route))
        page.goto("about:blank")
        with page.expect_request(part):
            page.goto(f"{site.url}/#/table/{table}", wait_until="commit")
        expect(page.get_by_text("Loading…")).to_be_visible()
        held.pop().continue_()
        expect(page.get_by_text("Waiting for 3 players")).to_be_visible()
        page.unroute(part)


def test_quick_play_resumes_its_last_table_and_clears_the_others(site, visit):
    guest = site.guest()
    options = {"name": "Poker with bots", "visibility": "private", "bots": [1]}
    for _ in range(2):
        buy_in(site, new_table(site, guest, "poker", POKER, **options), guest)
    new_table(site, guest, "poker", POKER, **options)
    page = visit(site, "/", guest)
    page.get_by_role("button", name="Play poker").click()
    expect(page.locator(".toasts")).to_contain_text("Your last game is still on")
    (kept,) = own_tables(site, guest)
    expect(page).to_have_url(re.compile(kept["tableId"]))
    assert kept["mySeat"] == 0


def test_quick_poker_is_against_the_strong_bot(site, visit):
    page = visit(site, "/", site.guest())
    with page.expect_response(re.compile("/add-bot$")) as added:
        page.get_by_role("button", name="Play poker").click()
    assert (added.value.ok, added.value.request.post_data_json["level"]) == (True, "strong")
