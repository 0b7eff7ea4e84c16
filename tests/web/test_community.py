"""Running a community from the dashboard, and what the players then see."""

from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits
from tests.web.steps import act_on, button, chat_log, dialog, main, new_table

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
REFUSED = "status of 403|WebSocket"
NOTICE = "Notice from the operator"


def open_dashboard(site, open_page):
    page = open_page(f"{site.url}/admin#token={site.admin_token}")
    page.get_by_role("button", name="Community").click()
    return page


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def put_up(desk, text):
    panel(desk, "Notice").get_by_label("Text").fill(text)
    button(desk, "Put it up").click()


def test_a_report_leads_to_a_mute_and_a_ban(start_site, open_page, visit):
    site = start_site("--tick-ms", "0")
    ann, pest = site.guest("Ann"), site.guest("Pest")
    table = new_table(site, ann)
    act_on(site, table, pest, "sit", seat="east")
    anns = visit(site, f"/#/table/{table}", ann, phone=True)
    pests = visit(site, f"/#/table/{table}", pest, allow=REFUSED)
    button(anns, "Chat").click()
    pests.get_by_label("Message").fill(MARKUP)
    button(pests, "Send").click()
    button(chat_log(anns), "Report Pest").click()
    dialog(anns).get_by_label("What is wrong?").fill(MARKUP)
    button(anns, "Send report").click()

    desk = open_dashboard(site, open_page)
    expect(panel(desk, "Reports").locator("blockquote")).to_have_text(f"Pest {MARKUP}")
    put_up(desk, MARKUP)
    expect(panel(anns, NOTICE)).to_contain_text(MARKUP)
    for page in (anns, desk):
        assert_accessible(page)
        assert_fits(page)

    button(desk, "Manage player").click()
    dialog(desk).get_by_label("Reason").fill("Markup")
    button(desk, "Mute").click()
    expect(button(desk, "Unmute")).to_be_visible()
    pests.get_by_label("Message").fill("More")
    button(pests, "Send").click()
    expect(pests.get_by_text("operator has muted you. The reason: Markup")).to_be_visible()
    button(desk, "Ban").click()
    expect(dialog(desk).get_by_role("status")).to_contain_text("address is not banned")
    expect(main(pests)).to_contain_text("You are banned from this server. The reason: Markup")
    expect(button(pests, "Delete account")).to_be_visible()
    button(desk, "Lift the ban").click()
    expect(panel(desk, "Log")).to_contain_text("Lifted the ban on Pest")
    button(pests, "Try again").click()
    expect(pests.get_by_role("button", name="Sit").first).to_be_visible()


def test_a_closed_server_lets_in_an_invited_guest_to_tabletops_too(start_site, open_page):
    # Like the tokens that platforms make, which an operator pastes into the address.
    token = "B0jr+phAPOY7pg92AN0c9MN4yecczLMdwnx4/kA1KFU="
    site = start_site("--tick-ms", "0", "--admin-token", token)
    desk = open_page(f"{site.url}/admin#token={token}")
    button(desk, "Community").click()
    desk.get_by_label("Closed to all but the invited").select_option("server")
    button(desk, "Apply").click()
    button(desk, "New invitation").click()
    button(desk, "Make the link").click()
    link = dialog(desk).get_by_label("Link").input_value()
    button(dialog(desk), "Close").click()

    put_up(desk, "Back at ten")
    page = open_page(f"{site.url}/play?lobby=any", allow=REFUSED)
    expect(main(page)).to_contain_text("open to invited players only")
    expect(panel(page, NOTICE)).to_contain_text("Back at ten")
    page.goto(site.url)
    expect(main(page)).to_contain_text("open to invited players only")
    page.goto(link)
    page.get_by_label("Your name").fill("Ann")
    button(page, "Come in as a guest").click()
    expect(panel(desk, "Access")).to_contain_text("Held by Ann")
    page.goto(f"{site.url}/play")
    main(page).locator("button.primary").first.click()
    expect(button(page, "Invite")).to_be_visible()

    button(page, "Dismiss").click()
    button(desk, "Take it down").click()
    expect(button(desk, "Put it up")).to_be_visible()
    put_up(desk, "Back at ten")
    expect(panel(page, NOTICE)).to_contain_text("Back at ten")
    button(desk, "Server").click()
    button(desk, "End tabletop").click()
    button(dialog(desk), "End tabletop").click()
    expect(main(page)).to_contain_text("This table has ended")
