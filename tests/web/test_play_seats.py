"""Getting a seat at a tabletop, and getting it back."""

import json
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible
from tests.web.play_proxy import Proxy
from tests.web.play_steps import (
    act,
    centre,
    company,
    drag,
    expect_hand,
    friend_at,
    link,
    new_lobby,
    on_felt,
    ready_table,
)
from tests.web.site import Site
from tests.web.steps import UNREACHABLE


def test_the_loser_of_a_claim_is_told_and_can_take_another_seat(site, open_page):
    lobby = new_lobby(site)
    with Proxy(site, 0) as proxy, ExitStack() as friends:
        page = open_page(link(proxy, lobby))
        expect(page.get_by_text("You have no seat yet.")).to_be_visible()
        with proxy.stalled():
            page.get_by_role("button", name="Take seat 1").click()
            expect(company(page).first).to_have_text("Seat 1(you)")
            friends.enter_context(friend_at(site, lobby, 0))
        expect(page.get_by_text("Seat 1 is taken.")).to_be_visible()
        page.get_by_role("button", name="Take seat 2").click()
        expect(company(page)).to_have_text(["Seat 1", "Seat 2(you)"])
        page.wait_for_url("**seat=1")
        page.close()


def test_a_restart_a_reload_and_a_second_tab_all_keep_the_seat(start_site, open_page):
    site = start_site()
    lobby = new_lobby(site)
    page = open_page(link(site, lobby, 0), allow=UNREACHABLE)
    with friend_at(site, lobby, 1):
        on_felt(page, "Deck: 4 cards").dblclick()
        expect_hand(page, "ace of spades")

    site.kill()
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    expect(page.get_by_role("button", name="Draw")).to_be_disabled()
    for key in "d2":
        page.keyboard.press(key)
    expect_hand(page, "ace of spades")
    site.start()
    expect(page.get_by_text("Reconnecting…")).to_be_hidden()
    act(page, "Draw")

    second = page.context.new_page()
    second.goto(link(site, lobby, 1))
    expect(second.get_by_text("You already have seat 1.")).to_be_visible()
    on_felt(second, "Deck: 2 cards").dblclick()
    expect_hand(page, "ace of spades", "king of hearts", "7 of diamonds")
    page.reload()
    expect_hand(page, "ace of spades", "king of hearts", "7 of diamonds")
    expect(company(page)).to_have_text(["Seat 1(you)3", "Seat 2(away)"])


def test_an_onlooker_only_watches(site, open_page):
    lobby = new_lobby(site)
    with friend_at(site, lobby, 0) as friend, friend_at(site, lobby, 1):
        page = open_page(link(site, lobby))
        expect(page.get_by_text("so you are watching")).to_be_visible()
        piles = on_felt(page, "Deck: 4 cards"), on_felt(page, "Discard")
        piles[0].dblclick()
        page.keyboard.press("2")
        expect(page.get_by_role("group", name="Actions").get_by_role("button")).to_have_count(0)
        before = centre(piles[1])
        drag(page, piles[0], (500, 300))
        assert centre(piles[1]) != before
        friend.do("draw", thing="decks/deck:seat0:deck")
        expect(on_felt(page, "Deck: 3 cards")).to_be_visible()
        expect(page.locator(".toasts")).to_be_empty()


def test_a_seat_moves_to_another_device_and_so_does_its_place_in_my_tables(site, visit):
    old = visit(site)
    lobby = ready_table(old, site, 2)
    on_felt(old, "Stock").dblclick()
    old.goto(site.url)
    old.get_by_role("region", name="My tables").get_by_role("link", name="Return").click()
    old.get_by_role("button", name="(you)").click()
    old.get_by_role("button", name="Move to another device").click()
    secret = old.get_by_label("Open on the other device", exact=True).input_value()
    assert_accessible(old)

    new = visit(site, link(site, lobby, 0), phone=True)
    expect(new.get_by_text("Seat 1 is taken.")).to_be_visible()
    new.goto(secret)
    expect(company(new).first).to_contain_text("(you)1")
    assert "#" not in new.url
    expect(old.get_by_role("heading")).to_have_text("You have moved to another device")
    old.goto(secret)
    expect(old.locator(".toasts")).to_contain_text("That link has been used")
    for page, listed in ((new, 1), (old, 0)):
        page.goto(site.url)
        expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()
        expect(page.get_by_role("region", name="My tables")).to_have_count(listed)


@pytest.fixture
def impatient_site(tmp_path):
    """Its server counts a player as long gone the moment that they leave."""
    (tmp_path / "sitecustomize.py").write_text(
        "from realtime.tabletop import limits\nlimits.ABSENCE_SECONDS = limits.PRESENCE_SECONDS = 0"
    )
    with Site(environment={"PYTHONPATH": str(tmp_path)}) as site:
        yield site


def test_the_seated_players_together_free_an_absent_ones_seat(impatient_site, open_page):
    site = impatient_site
    ann = open_page("about:blank")
    ann.clock.install()
    lobby = ready_table(ann, site, 3)
    bob = open_page(link(site, lobby, 1), phone=True)
    expect(company(ann).nth(1)).to_have_text("Seat 2")
    with friend_at(site, lobby, 2, "Cat") as cat:
        cat.do("draw", thing="decks/deck:seat0:stock", count=5)
    ann.get_by_role("button", name="Cat (away)").click()
    expect(ann.get_by_text("You can ask in 5 minutes.")).to_be_visible()
    expect(ann.get_by_role("button", name="Free seat 3")).to_be_disabled()
    ann.clock.set_system_time(time.time() + 302)
    ann.get_by_role("button", name="Free seat 3").click()
    expect(ann.get_by_text("Agreed so far: Seat 1.")).to_be_visible()
    expect(bob.get_by_text("Seat 1 wants to go on without Cat")).to_be_visible()
    bob.get_by_role("button", name="Agree").click()
    expect(ann.get_by_role("dialog")).to_have_count(0)
    expect(company(ann).last).to_have_text("Seat 3 free")
    expect(on_felt(ann, "Stock: 52 cards")).to_be_visible()


def test_a_link_that_leads_nowhere_says_why(site, open_page):
    page = open_page(link(site, "no-such-table", 0), allow="status of 410")
    expect(page.get_by_role("heading")).to_have_text("There is no table here")
    expect(page.get_by_role("button", name="Open a table")).to_be_visible()
    assert_accessible(page)
    page.goto(link(site, "cut:short", 0))
    expect(page.get_by_role("heading")).to_have_text("This link is damaged")

    # No lobby expires in under a minute, so these stand in for the server's two refusals.
    page.route_web_socket("**/ws?*", lambda socket: socket.close())
    page.route("**/scenario", lambda route: route.fulfill(status=410, body=json.dumps({})))
    page.goto(link(site, "long-gone", 0))
    expect(page.get_by_role("heading")).to_have_text("This table has expired")
