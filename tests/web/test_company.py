"""People come, go and are away, and the page says so."""

import json

from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.steps import (
    UNREACHABLE,
    act_on,
    button,
    chat_log,
    dialog,
    main,
    new_table,
    own_tables,
    state,
    unique,
)


def seat(page, name):
    return page.get_by_role("group", name=name, exact=True)


def test_comings_and_goings_are_announced(site, visit):
    ann, ben, cy, di = (site.guest(name) for name in ("Ann", "Ben", "Cy", "Di"))
    table = new_table(site, ann, settings={"turnTimeSec": 1})
    act_on(site, table, ben, "sit", seat="east")
    page = visit(site, f"/#/table/{table}", ben, phone=True)
    expect(seat(page, "North")).to_contain_text("Ann")
    site.call("POST", "/api/auth/guest-name", {"username": "Anna"}, ann)
    expect(seat(page, "North")).to_contain_text("Anna")

    act_on(site, table, cy, "sit", seat="south")
    act_on(site, table, di, "sit", seat="west")
    for said in ("You ran out of time", "Cy ran out of time"):
        expect(chat_log(page)).to_contain_text(said)
    act_on(site, table, ann, "kick", playerId=cy["playerId"])
    act_on(site, table, ann, "leave")
    for said in (
        "The host removed Cy. A bot takes the seat.",
        "Anna left the table. A bot takes the seat.",
        "You are now the host.",
    ):
        expect(chat_log(page)).to_contain_text(said)
    act_on(site, table, ben, "transfer-host", playerId=di["playerId"])
    expect(page.locator(".toasts")).to_contain_text("Di is now the host.")

    act_on(site, table, di, "terminate")
    expect(main(page)).to_contain_text("Di, the host, ended the table.")
    page.reload()
    expect(main(page)).to_contain_text("Di, the host, ended the table.")
    page.goto(f"{site.url}/#/profile/{ann['playerId']}")
    expect(page.get_by_role("listitem")).to_contain_text("LostSpades, left the game")


def test_a_host_stands_sits_opens_the_table_bars_a_player_and_is_asked_before_leaving(site, visit):
    host, friend, name = site.guest("Otter"), site.guest("otter"), unique("Den")
    site.call("POST", "/api/friends/request", {"playerId": friend["playerId"]}, host)
    site.call("POST", "/api/friends/accept", {"playerId": host["playerId"]}, friend)
    table = new_table(site, host, name=name, visibility="private")
    page = visit(site, f"/#/table/{table}", host)
    button(page, "Stand up and watch").click()
    button(seat(page, "South"), "Sit here").click()
    expect(seat(page, "South")).to_contain_text("host")

    page.get_by_label("Who can find it").select_option("friends-only")
    page.get_by_label("Who can sit").select_option("friends-only")
    other = visit(site, "/", friend, allow="status of 403")
    button(other.get_by_role("listitem").filter(has_text=name), "Join").click()
    names = page.locator(".members .name")
    expect(names).to_have_count(2)
    assert len({text.lower() for text in names.all_inner_texts()}) == 2

    page.get_by_label("Who can find it").select_option("public")
    page.get_by_label("Who can sit").select_option("open")
    page.get_by_role("button", name="Manage").click()
    button(page, "Remove").click()
    button(dialog(page), "Remove").click()
    expect(main(other)).to_contain_text("The host has removed you")
    other.reload()
    expect(other.get_by_role("heading", name="Away from the table")).to_be_visible()
    assert state(site, table, host)["observers"] == []

    button(page, "Leave table").click()
    expect(dialog(page)).to_contain_text("the table ends and its links stop working")
    assert len(own_tables(site, host)) == 1
    button(dialog(page), "Leave table").click()
    expect(page.get_by_role("heading", name="Open tables")).to_be_visible()
    assert own_tables(site, host) == []


def test_the_others_go_on_while_the_host_is_away(impatient_site, visit):
    site = impatient_site
    ann, ben = site.guest("Ann"), site.guest("Ben")
    table = new_table(site, ann)
    act_on(site, table, ben, "sit", seat="east")
    host, page = (visit(site, f"/#/table/{table}", one, phone=True) for one in (ann, ben))
    for one in (host, page):
        expect(one.get_by_text("Waiting for 2 players")).to_be_visible()
    expect(button(page, "Add bot")).to_have_count(0)
    host.goto("about:blank")
    expect(seat(page, "North")).to_contain_text("away")
    expect(page.locator(".dock")).to_contain_text("The host is away, so you may add bots")
    assert_laid_out(page)
    assert_accessible(page)

    button(page, "Fill with bots").click()
    button(page, "3").click()
    expect(seat(page, "North")).to_contain_text("away, bot plays")
    host = host.context.new_page()
    host.goto(f"{site.url}/#/table/{table}")
    expect(host.locator(".toasts")).to_contain_text("A bot played for you while you were away.")
    expect(seat(page, "North")).not_to_contain_text("away")


def test_chat_crosses_a_short_drop_both_ways_and_once(site, visit):
    ann, ben = site.guest("Ann"), site.guest("Ben")
    table = new_table(site, ann)
    act_on(site, table, ben, "sit", seat="east")
    steady = visit(site, f"/#/table/{table}", ann)
    page = visit(site, "/config.js", ben, allow=UNREACHABLE)
    sockets = []
    page.route_web_socket("**/*", lambda near: sockets.append((near, near.connect_to_server())))
    page.clock.install()
    page.goto(f"{site.url}/#/table/{table}")

    def say(who, text):
        who.get_by_label("Message").fill(text)
        who.keyboard.press("Enter")

    button(steady, "Chat").click()
    expect(page.get_by_label("Message")).to_be_visible()
    near, far = sockets[-1]
    far.on_message(lambda message: None)
    say(page, "heard, but not echoed")
    expect(chat_log(steady)).to_contain_text("not echoed")
    near.on_message(lambda message: None)
    say(page, "lost on the way")
    say(steady, "said meanwhile")
    expect(chat_log(steady)).to_contain_text("meanwhile")
    page.clock.run_for(20_000)
    for who in (page, steady):
        expect(chat_log(who).locator("p")).to_have_text(
            ["Ben heard, but not echoed", "Ann said meanwhile", "Ben lost on the way"]
        )


def test_a_line_sent_again_shows_once_and_its_speaker_cannot_slip_a_ban(site, visit):
    ann, ben = site.guest("Ann"), site.guest("Ben")
    table = new_table(site, ann)
    act_on(site, table, ben, "sit", seat="east")
    page = visit(site, f"/#/table/{table}", ann)
    button(page, "Manage Ben").click()
    button(page, "Remove").click()

    # As after a restart, which can lose the echo of a line that the others have heard.
    with connect(
        f"{site.url.replace('http', 'ws')}/?sessionId={ben['sessionId']}", proxy=None
    ) as socket:
        for id in "aab":
            socket.send(
                json.dumps({"type": "CHAT", "payload": {"tableId": table, "text": id, "id": id}})
            )
        expect(chat_log(page).locator("p")).to_have_text(["Ben a", "Ben b"])

    act_on(site, table, ben, "leave")
    button(dialog(page), "Keep out").click()
    expect(button(page, "Manage Ben")).to_be_hidden()
    back = site.try_call("POST", f"/api/tables/{table}/sit", {"seat": "east"}, ben)
    assert back.status_code == 403
