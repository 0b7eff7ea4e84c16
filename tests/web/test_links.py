import re

from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.steps import (
    POKER,
    act_on,
    bid,
    button,
    buy_in,
    dialog,
    group_link,
    link,
    main,
    move,
    new_table,
    state,
)


def test_a_second_browser_joins_by_link_and_the_link_is_then_dead(site, visit):
    host = visit(site, permissions=["clipboard-read", "clipboard-write"])
    button(host, "Create a table").click()
    host.get_by_label("Who can find it").select_option("private")
    button(host, "Create").click()
    button(host.locator(".dock"), "Share a link").click()
    button(dialog(host), "One person").click()
    button(dialog(host), "Copy link").click()
    expect(button(dialog(host), "Copied")).to_be_visible()
    url = dialog(host).get_by_label("Link", exact=True).input_value()
    assert host.evaluate("navigator.clipboard.readText()") == url
    host.keyboard.press("Escape")
    assert_laid_out(host)
    assert_accessible(host)

    preview = visit(site, url)
    expect(button(preview, "Sit down")).to_be_visible()
    assert preview.evaluate("localStorage.getItem('tableside.session')") is None
    assert_accessible(preview)

    friend = visit(site, url, phone=True)
    friend.get_by_label("Your name").fill("  Robin ")
    friend.get_by_role("button", name="South").click()
    button(friend, "Sit down").click()
    expect(host.get_by_role("group", name="South")).to_contain_text("Robin")
    expect(friend).not_to_have_url(re.compile("/join/"))

    expect(preview.get_by_role("main")).to_contain_text("has been used or has expired. Ask the")

    button(host, "Fill with bots").click()
    button(host, "Start the game").click()
    for page in (host, friend):
        expect(page.locator(".hand svg.card")).to_have_count(13)


def test_the_groups_link_is_kept_shared_and_withdrawn(site, visit):
    host = site.guest()
    table = new_table(site, host, name="Friday")
    page = visit(site, f"/#/table/{table}", host, phone=True)
    url = group_link(page)
    page.add_init_script("navigator.share = async (what) => (window.shared = what)")
    page.reload()
    button(page.locator(".dock"), "Share a link").click()
    button(page, "Share").click()
    assert page.evaluate("shared") == {"title": "Join Friday", "url": url}
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    assert_accessible(page)
    button(page, "Withdraw this link").click()
    expect(dialog(page)).to_contain_text("The link no longer works.")
    assert site.call("GET", f"/api/tables/{table}/links", session=host) == {"links": []}


def test_a_returning_guest_picks_a_name_and_gets_a_bots_seat_after_its_hand(site, visit):
    host, guest = site.guest(), site.guest()
    table = new_table(site, host, "poker", POKER, bots=[1], visibility="private")
    buy_in(site, table, host)
    page = visit(site, link(site, table, host), guest, allow="status of 409")
    page.get_by_label("Your name").fill("Kim")
    page.get_by_label("Chips to bring", exact=True).fill("75")
    button(page, "Sit down").click()
    expect(main(page)).to_contain_text("seat when its hand is over")
    act_on(site, table, host, "sit-out")
    move(site, table, host, {"type": "fold"})
    expect(page.locator(".plate", has_text="Kim")).to_contain_text("75")
    assert state(site, table, guest)["mySeat"] == 1


def test_a_spectator_sees_the_real_table_and_no_hand(site, visit):
    host = site.guest()
    table = new_table(site, host, bots=("east", "south", "west"), visibility="private")
    page = visit(site, link(site, table, host, "spectator"))
    button(page, "Watch").click()
    expect(page.locator(".score-strip")).to_contain_text("South 0")
    bid(site, table, host, 7)
    expect(page.locator(".score-strip")).to_contain_text("0 of 7 tricks")
    expect(page.locator(".trick .card")).to_have_count(3)
    expect(page.locator(".card")).to_have_count(3)

    site.call("POST", f"/api/tables/{table}/terminate", session=host)
    expect(page.get_by_role("main")).to_contain_text("the host, ended the table")


def test_a_link_leads_to_our_table_when_another_client_has_the_home_page(
    start_site, visit, tmp_path
):
    (tmp_path / "index.html").write_text("<p>Another client</p>")
    site = start_site("--web-root", str(tmp_path))
    host = site.guest()
    account = {"email": "ida@example.org", "password": "correct horse"}
    site.call("POST", "/api/auth/register", account | {"username": "Ida"})
    page = visit(site, link(site, new_table(site, host), host))
    expect(main(page)).to_contain_text("You will sit as a new guest.")
    page.get_by_role("link", name="Sign in first").click()
    for field, text in account.items():
        page.get_by_label(field).fill(text)
    button(page, "Sign in").click()
    expect(main(page)).to_contain_text("You will sit as Ida.")
    button(page, "Sit down").click()
    expect(page.get_by_role("group", name="East")).to_contain_text("Ida")
    page.reload()
    expect(page.get_by_text("Waiting for 2 players")).to_be_visible()


def test_the_join_page_follows_the_table_and_in_play_offers_to_watch(site, visit):
    host, ann = site.guest(), site.guest("Ann")
    table = new_table(site, host, bots=["west"], spectating=False)
    page = visit(site, link(site, table, host), allow="status of 409")
    spare = visit(site, link(site, table, host), phone=True)
    expect(page.get_by_role("button", name="East")).to_contain_text("You")
    expect(page.get_by_role("button", name="West")).to_be_enabled()

    # Ann is quicker to East, by a hair.
    def overtake(route):
        act_on(site, table, ann, "sit", seat="east")
        route.continue_()

    page.route("**/api/auth/guest", overtake)
    page.get_by_role("button", name="Sit down").click()
    expect(page.locator(".hand .card")).to_have_count(13)
    expect(main(spare)).to_contain_text("The game has started, so this link can no longer seat")
    button(spare, "Watch").click()
    expect(spare.locator(".score-strip")).to_be_visible()


def test_an_invite_seats_its_holder_and_its_banner_goes_with_the_table(site, visit):
    host, guest = site.guest(), site.guest("Kim")
    page = visit(site, "/", guest, allow="status of 409")
    ended, spades = (new_table(site, host, visibility="private") for _ in range(2))
    poker = new_table(site, host, "poker", POKER, bots=(0, 1), visibility="private")
    banner = page.locator(".request")
    for table in (ended, spades, poker):
        act_on(site, table, host, "invite", playerId=guest["playerId"])
        expect(banner).to_have_count(1)
        if table == ended:
            act_on(site, table, host, "terminate")
        else:
            button(banner, "Accept").click()
        if table == poker:
            button(dialog(page), "Sit down").click()
        expect(banner).to_have_count(0)
    assert [state(site, table, guest)["mySeat"] for table in (spades, poker)] == ["east", 0]
