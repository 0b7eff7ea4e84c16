"""A phone, upright and on its side."""

import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_laid_out
from tests.web.steps import POKER, await_turn, bid, button, buy_in, new_table

SIDEWAYS = [{"width": 844, "height": 390}, {"width": 667, "height": 375}]
BOTS = ("east", "south", "west")


def boxes(page, parts):
    return page.locator(parts).evaluate_all(
        "all => all.map(e => ({html: e.outerHTML, ...e.getBoundingClientRect().toJSON()}))"
    )


def test_on_its_side_a_phone_shows_every_seat_the_trick_and_the_hand(site, visit):
    guest = site.guest()
    spades = new_table(site, guest, bots=BOTS)
    bid(site, spades, guest, 5)
    poker = new_table(site, guest, "poker", POKER | {"maxPlayers": 9}, bots=range(1, 9))
    buy_in(site, poker, guest)
    page = visit(site, "/#/sign-in", guest, phone=True)
    for size in SIDEWAYS:
        page.set_viewport_size(size)
        for table, mark in ((spades, ".trick"), (poker, ".betting")):
            page.goto(f"{site.url}/#/table/{table}")
            expect(page.locator(mark)).to_be_visible()
            await_turn(page)
            assert_laid_out(page)
            assert min(box["top"] for box in boxes(page, ".seat, .felt .card")) >= 0


@pytest.mark.parametrize("width", [320, 390])
def test_buttons_are_large_and_nothing_is_covered_or_cut_short(site, visit, width):
    host, guest = site.guest("Ann"), site.guest("Ben")
    settings = POKER | {"scoreTarget": 30, "rakePercent": 5, "rakeCap": 3}
    table = new_table(site, host, "arena", settings, name="Friday evening at the club")
    for player in (host, guest):
        buy_in(site, table, player)
    size = {"width": width, "height": 844}
    page = visit(site, f"/#/table/{table}", host, phone=True, viewport=size)
    await_turn(page)
    button(page, "Table").click()
    assert [box["html"] for box in boxes(page, "button:visible") if box["height"] < 44] == []
    stakes = page.locator(".table-head .hint")
    assert stakes.evaluate("line => line.scrollWidth <= line.clientWidth")

    page.evaluate("scrollTo(0, 0)")
    page.evaluate("import('/app/ui/toasts.js').then(({ toast }) => toast('Hello'))")
    toast, head = (page.locator(part).bounding_box() for part in (".toasts p", ".table-head"))
    assert toast["y"] >= head["y"] + head["height"]

    spades = new_table(site, guest, bots=BOTS)
    page.goto(f"{site.url}/#/table/{spades}")
    names = page.locator(".score-strip p:first-child")
    expect(names).to_have_count(2)
    assert max(box["height"] for box in boxes(page, ".score-strip p")) < 30
