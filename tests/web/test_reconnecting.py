from playwright.sync_api import expect

from tests.web.steps import (
    UNREACHABLE,
    await_turn,
    bid,
    button,
    cards,
    expect_my_turn,
    new_table,
    press,
    state,
)


def in_mid_hand(site):
    guest = site.guest()
    table = new_table(site, guest, bots=("east", "south", "west"))
    bid(site, table, guest, 5)
    return guest, table


def test_a_restart_a_reload_and_a_second_tab_all_keep_the_seat(start_site, visit):
    site = start_site()
    guest, table = in_mid_hand(site)
    page = visit(site, f"/#/table/{table}", guest, allow=UNREACHABLE)
    await_turn(page)
    press(page, 0)
    await_turn(page)
    held = cards(page)
    assert len(held) == 12

    site.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    expect(page.locator(".hand button:enabled")).to_have_count(0)
    site.start()
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    expect_my_turn(page)
    assert cards(page) == held

    page.reload()
    await_turn(page)
    assert cards(page) == held
    second = page.context.new_page()
    second.goto(site.url)
    second.get_by_role("link", name="Your turn").click()
    await_turn(second)
    press(second, 0)
    expect(page.locator(".hand .card")).to_have_count(11)


def test_a_move_made_into_a_silent_network_arrives_when_it_is_back(site, visit):
    guest, table = in_mid_hand(site)
    page = visit(site, "/config.js", guest)
    sockets = []
    page.route_web_socket(
        "**/*", lambda socket: sockets.append((socket, socket.connect_to_server()))
    )
    page.clock.install()
    page.goto(f"{site.url}/#/table/{table}")
    await_turn(page)

    for end in sockets[0]:
        end.on_message(lambda message: None)
    press(page, 0)
    assert len(state(site, table, guest)["myHand"]) == 13
    page.clock.run_for(20_000)
    expect(page.locator(".hand .card")).to_have_count(12)
    assert len(sockets) > 1


def test_chat_outlives_a_reload_for_that_player_at_that_table(site, visit):
    host, guest = site.guest("Ann"), site.guest("Ben")
    table, other = new_table(site, host), new_table(site, site.guest())
    site.call("POST", f"/api/tables/{table}/sit", {"seat": "east"}, guest)
    ann, ben = (visit(site, f"/#/table/{table}", player) for player in (host, guest))
    expect(ann.get_by_text("Waiting for 2 players")).to_be_visible()
    ben.get_by_label("Message").fill("Good luck")
    ben.keyboard.press("Enter")
    expect(ann.locator(".toasts")).to_have_text("Ben: Good luck")

    ann.reload()
    button(ann, "Chat").click()
    expect(ann.get_by_role("log")).to_have_text("Ben Good luck")
    assert ann.locator(".toasts").inner_text() == ""

    ben.goto(f"{site.url}/#/table/{other}")
    expect(ben.get_by_role("log")).to_have_text("Nobody has said anything.")
    ann.evaluate("localStorage.clear()")
    ann.reload()
    expect(ann.get_by_role("log")).to_have_text("Nobody has said anything.")


def test_a_session_that_has_ended_is_said_to_have(site, visit):
    guest = site.guest("Gone")
    page = visit(site, "/", guest, allow=f"status of 401|{UNREACHABLE}")
    expect(page.get_by_role("heading", name="Open tables")).to_be_visible()
    site.call("POST", "/api/auth/logout", session=guest)
    for _ in range(2):
        page.reload()
        expect(page.get_by_role("main")).to_contain_text("Your session as Gone has ended")
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    button(page, "Play as a new guest").click()
    expect(page.get_by_role("navigation")).to_contain_text("Guest")
