from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits
from tests.web.steps import POKER, button, dialog, new_table, unique


def test_the_lobby_is_live_and_filters(site, visit):
    host, word = site.guest(), unique("Club")
    page = visit(site, phone=True)
    rows = page.get_by_role("region", name="Open tables").get_by_role("listitem")
    new_table(site, host, name="Elsewhere")
    page.get_by_label("Search tables").fill(f" {word.upper()} ")
    expect(page.get_by_text("No open table matches")).to_be_visible()

    spades = new_table(site, host, name=f"{word} one")
    new_table(site, host, "poker", POKER, name=f"{word} two", bots=(0, 1))
    new_table(site, host, name=f"{word} hidden", visibility="private")
    expect(rows).to_contain_text(["two", "one"])
    expect(rows).to_have_count(2)
    assert_fits(page)
    button(page, "Poker").click()
    expect(rows).to_have_count(1)
    page.get_by_label("Free seats").check()
    expect(rows).to_have_count(0)
    button(page, "All").click()
    expect(rows).to_contain_text(["one"])
    site.call("POST", f"/api/tables/{spades}/add-bot", {"seat": "east"}, host)
    expect(page.get_by_label("2 of 4 seats taken")).to_be_visible()
    site.call("POST", f"/api/tables/{spades}/terminate", session=host)
    expect(rows).to_have_count(0)


def test_the_servers_objections_show_beside_their_fields(site, visit):
    page = visit(site, allow="status of 400")
    button(page, "Create a table").click()
    button(dialog(page), "Poker").click()
    typed = {"Table name": "x" * 51, "Big blind": "1", "Seats": "12"}
    for field, text in typed.items():
        page.get_by_label(field, exact=True).fill(text)
    button(page, "Create").click()
    for field, said in {
        "Table name": "A table's name has at most 50 characters.",
        "Big blind": "Big blind must be greater than small blind",
        "Seats": "Number must be less than or equal to 9",
    }.items():
        expect(page.get_by_label(field, exact=True)).to_have_accessible_description(said)
    assert_accessible(page)

    for field, text in zip(typed, ["Mended", " 10 ", "3"], strict=True):
        page.get_by_label(field, exact=True).fill(text)
    button(page, "Create").click()
    expect(page.locator(".table-head")).to_contain_text("blinds 1/10")
    expect(page.locator(".seat")).to_have_count(3)


def test_the_host_arranges_the_waiting_room(site, visit):
    ann, ben, name = site.guest("Ann"), site.guest("Ben"), unique("Room")
    host = visit(site, f"/#/table/{new_table(site, ann, name=name)}", ann)
    guest = visit(site, "/", ben)
    button(guest.get_by_role("listitem").filter(has_text=name), "Join").click()

    button(host, "Manage Ben").click()
    button(host, "Move to West").click()
    expect(guest.get_by_role("group", name="West")).to_contain_text("Ben")
    button(guest.get_by_role("group", name="South"), "Move here").click()
    expect(host.get_by_role("group", name="South")).to_contain_text("Ben")
    button(host, "Make host").click()

    button(guest, "Manage Ann").click()
    button(guest, "Remove").click()
    button(dialog(guest), "Remove").click()
    expect(host.get_by_role("main")).to_contain_text("The host has removed you")
    button(guest, "End table").click()
    button(dialog(guest), "End table").click()
    expect(guest.get_by_role("main")).to_contain_text("You ended the table")


def test_the_tabletop_is_offered_at_home(site, visit):
    page = visit(site, phone=True)
    page.get_by_role("button", name="Tabletop").click()
    expect(dialog(page).locator("input[type=file]")).to_be_attached()
    assert_fits(page)
    assert_accessible(page)
