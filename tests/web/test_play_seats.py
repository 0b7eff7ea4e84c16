"""Getting a seat at a tabletop, and getting it back."""

import json

from playwright.sync_api import expect

from realtime.tabletop.limits import PATCH_KEYS
from tests.tabletop.kit import claim_patches, merged, piece
from tests.web.checks import assert_accessible
from tests.web.play_steps import (
    act,
    expect_hand,
    link,
    new_lobby,
    on_felt,
    stock_client,
)
from tests.web.steps import UNREACHABLE


def company(page):
    return page.get_by_role("list", name="At the table").get_by_role("listitem")


def test_a_claim_leaves_the_table_as_the_stock_clients_would(site, open_page):
    lobby = new_lobby(site, pieces=[piece()])
    with stock_client(site, lobby) as stock:
        expected = stock.state
        page = open_page(link(site, lobby, 0))
        me = stock.seated(0)
        for patch in claim_patches(expected, 0, me):
            expected = merged(expected, patch)
        joined = stock.state["players"][me]["joinTimestamp"]
        row = {"id": me, "joinTimestamp": joined, "connected": True}
        assert stock.state == merged(expected, {"players": {me: row}})

        stock.claim(1)
        expect(company(page)).to_have_text(["Seat 1(you)", "Seat 2"])


def test_the_loser_of_a_claim_is_told_and_can_take_another_seat(site, open_page):
    lobby = new_lobby(site)
    page = open_page("about:blank")
    servers, delayed = [], []

    def slow_link(socket):
        servers.append(socket.connect_to_server())
        socket.on_message(lambda text: servers[0].send(text) if released else delayed.append(text))

    released = False
    page.route_web_socket("**/ws?*", slow_link)
    page.goto(link(site, lobby, 0))
    expect(company(page).first).to_have_text("Seat 1(you)")
    with stock_client(site, lobby) as stock:
        stock.claim(0)
        expect(on_felt(page, "Deck: 4 cards")).to_have_count(2)
        released = True
        for text in delayed:
            servers[0].send(text)
        expect(page.get_by_text("Seat 1 is taken.")).to_be_visible()
        expect(on_felt(page, "Deck: 4 cards")).to_have_count(1)

        page.get_by_role("button", name="Take seat 2").click()
        expect(company(page)).to_have_text(["Seat 1", "Seat 2(you)"])
        page.wait_for_url("**seat=1")
        me = stock.seated(1)
        assert {*stock.state["decks"]} == {
            "deck:stock1:deck",
            "deck:stock1:discard",
            f"deck:{me}:deck",
        }


def test_a_restart_a_reload_and_a_second_tab_all_keep_the_seat(start_site, open_page):
    site = start_site()
    lobby = new_lobby(site)
    page = open_page(link(site, lobby, 0), allow=UNREACHABLE)
    with stock_client(site, lobby) as stock:
        stock.claim(1)
        on_felt(page, "Deck: 4 cards").dblclick()
        me = stock.seated(0)
        stock.until(lambda state: state["players"][me]["tray"])

    site.kill()
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    expect(page.get_by_role("button", name="Draw")).to_be_disabled()
    for key in "ds":
        page.keyboard.press(key)
    expect_hand(page, "ace of spades")
    assert page.get_by_text("Shuffled").count() == 0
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


def test_a_silent_network_is_noticed_and_the_table_put_right(site, open_page):
    page = open_page("about:blank")
    sockets = []
    page.route_web_socket("**/ws?*", lambda end: sockets.append((end, end.connect_to_server())))
    page.clock.install()
    lobby = new_lobby(site)
    page.goto(link(site, lobby))
    expect(page.get_by_text("You have no seat yet.")).to_be_visible()
    for end in sockets[0]:
        end.on_message(lambda text: None)
    on_felt(page, "Deck: 4 cards").dblclick()
    expect_hand(page, "ace of spades")
    page.clock.run_for(45_000)
    expect(on_felt(page, "Deck: 4 cards")).to_be_visible()
    expect_hand(page)


def test_a_move_that_the_relay_refuses_is_taken_back(site, open_page):
    lobby = new_lobby(site)
    with stock_client(site, lobby) as stock:
        # Each half fits in a patch, but the whole card does not.
        for half in "ab":
            notes = {half: dict.fromkeys(map(str, range(PATCH_KEYS // 2)), 1)}
            stock.write({"cards": {"heavy": {"faceImageUrl": "gen:std52/9H", **notes}}})
        page = open_page("about:blank")
        # With a running clock, the page would mend its copy anyway after a quiet spell.
        page.clock.install(time=0)
        page.clock.pause_at(60)
        page.goto(link(site, lobby))
        on_felt(page, "9 of hearts").click()
        act(page, "To hand")
        expect(page.get_by_text("keys at most")).to_be_visible()
        expect(on_felt(page, "9 of hearts")).to_be_visible()
        expect_hand(page)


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
