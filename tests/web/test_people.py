from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits
from tests.web.steps import button, dialog, group_link, new_table, unique

MARKUP = '<img src=x onerror="alert(1)"><b id=x>'


def fill(page, **fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)


def test_a_guest_signs_up_keeps_their_table_and_signs_in_again(site, visit):
    guest, name = site.guest(), unique("Dana")
    email = f"{name.replace(' ', '.')}@example.org"
    new_table(site, guest, name="Kept")
    page = visit(site, "/#/sign-up", guest, allow="status of 401")
    fill(page, Name=name, Email=email, Password="correct horse")
    assert_accessible(page)
    button(page, "Create account").click()
    expect(page.get_by_role("region", name="My tables")).to_contain_text("Kept")

    page.get_by_role("link", name=name).click()
    button(page, "Sign out").click()
    page.get_by_role("main").get_by_role("link", name="Sign in").click()
    fill(page, Email=email, Password="wrong horse")
    button(page, "Sign in").click()
    expect(page.get_by_role("alert")).to_be_visible()
    fill(page, Password="correct horse")
    button(page, "Sign in").click()
    expect(page.get_by_role("region", name="My tables")).to_contain_text("Kept")


def test_mailed_links_open_screens_that_say_what_to_do(site, visit):
    page = visit(site, "/#/verify-email-success", allow="status of 400")
    expect(page.get_by_role("heading")).to_have_text("Your address is confirmed")
    page.goto(f"{site.url}/#/verify-email")
    expect(page.get_by_role("main")).to_contain_text("Is it lost?")
    page.goto(f"{site.url}/#/verify-email-expired")
    expect(page.get_by_role("main")).to_contain_text("That link has expired.")
    fill(page, Email="dana@example.org")
    button(page, "Send a new link").click()
    expect(page.get_by_role("main")).to_contain_text("Just sign in")
    page.goto(f"{site.url}/#/reset-password?token=stale")
    fill(page, Password="correct horse")
    with page.expect_request("**/reset-password") as sent:
        button(page, "Set password").click()
    assert sent.value.post_data_json == {"token": "stale", "newPassword": "correct horse"}
    expect(page.get_by_role("alert")).to_contain_text("link")
    page.get_by_role("link", name="Get a new link").click()
    expect(button(page, "Send me a link")).to_be_visible()


def test_friends_invites_and_blocks(site, visit):
    ann, ben = site.guest(unique("Ann")), site.guest(unique("Ben"))
    first, second = visit(site, "/#/friends", ann), visit(site, "/", ben, phone=True)
    expect(second.get_by_role("heading", name="Open tables")).to_be_visible()
    first.get_by_label("Find a player").fill(ben["username"].lower())
    button(first, "Add friend").click()
    button(second, "Accept").click()
    first.get_by_label("Find a player").fill("")
    expect(first.get_by_role("listitem")).to_contain_text("online")
    assert_accessible(first)

    first.goto(f"{site.url}/#/table/{new_table(site, ann, visibility='private')}")
    for answer in ("Decline", "Accept"):
        button(first, "Invite a player").click()
        button(dialog(first), "Invite").click()
        expect(dialog(first)).to_contain_text("Invited")
        first.keyboard.press("Escape")
        button(second, answer).click()
        if answer == "Decline":
            expect(first.get_by_text("declined your invite")).to_be_visible()
    expect(first.get_by_text("Waiting for 2 players")).to_be_visible()

    second.goto(f"{site.url}/#/profile/{ann['playerId']}")
    button(second, "Block").click()
    expect(button(second, "Unblock")).to_be_visible()
    second.get_by_role("link", name="Friends").click()
    expect(second.get_by_role("heading", name="Blocked")).to_be_visible()
    button(second, "Unblock").click()
    expect(second.get_by_role("listitem")).to_have_count(0)


def test_markup_in_any_field_stays_text(site, visit):
    def shows_as_text(page, where):
        expect(page.locator(where).first).to_contain_text(MARKUP)
        expect(page.locator("img, #x")).to_have_count(0)
        assert_fits(page)

    host = visit(site, "/#/sign-up", phone=True)
    fill(host, Name=MARKUP, Email="markup@example.org", Password=MARKUP)
    button(host, "Create account").click()
    button(host, "Create a table").click()
    host.get_by_label("Table name").fill(MARKUP)
    button(host, "Create").click()
    shows_as_text(host, "h1")
    expect(host).to_have_title(f"{MARKUP} · Tableside")
    url = group_link(host)

    guest = visit(site, url, phone=True)
    shows_as_text(guest, ".seat-choice")
    guest.get_by_label("Your name").fill(f"{MARKUP}2")
    button(guest, "Sit down").click()
    guest.get_by_label("Message").fill(MARKUP * 12)
    guest.keyboard.press("Enter")
    shows_as_text(host, ".toasts")
    shows_as_text(host, ".members")
    shows_as_text(guest, ".chat-log")

    guest.get_by_role("link", name="Tableside").click()
    guest.get_by_label("Search tables").fill(MARKUP)
    shows_as_text(guest, "[aria-label='Open tables'] li")
    guest.get_by_role("link", name="Friends").click()
    guest.get_by_label("Find a player").fill(MARKUP)
    shows_as_text(guest, "main li")
    button(guest, "Add friend").click()
    shows_as_text(host, ".request")
    guest.locator("main li a").click()
    shows_as_text(guest, "h1")
