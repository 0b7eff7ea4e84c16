"""The operator's dashboard."""

import re

from click.testing import CliRunner
from playwright.sync_api import expect

from realtime.cli import main
from sim.server_process import ServerProcess
from tests.support.tables import POKER
from tests.web.checks import assert_accessible, assert_fits
from tests.web.conftest import HERE
from tests.web.site import Site
from tests.web.steps import button, dialog, new_table

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def link_to(site):
    return CliRunner().invoke(main, ["admin", "--data-dir", str(site.data_dir)]).stdout.strip()


def reading(page, title):
    return page.get_by_role("region", name=title, exact=True).locator("output")


def test_it_is_closed_until_the_token_is_given(site, open_page):
    page = open_page(f"{site.url}/admin", phone=True, dark=True, allow="status of 401")
    field = page.get_by_label("Operator's token")
    for wrong in ("wrong", "“wrong” ☃"):
        field.fill(wrong)
        with page.expect_response(lambda answer: answer.status == 401):
            field.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That is not the operator's token.")
    assert_accessible(page)
    field.fill(f" {link_to(site).split('=')[1]} ")
    field.press("Enter")
    expect(reading(page, "Memory")).to_have_text(re.compile(r"\d\d"))
    page.get_by_role("button", name="Lock").click()
    page.reload()
    expect(field).to_be_visible()


def test_an_operator_watches_finds_and_ends_a_table_through_a_restart(start_site, open_page):
    site = start_site()
    host = site.guest()
    table = {"tableId": "T1", "gameType": "poker", "settings": POKER, "name": MARKUP}
    site.call("POST", "/api/tables", table, host)
    site.call("POST", "/api/deposit", {"tableId": "T1", "amount": 100}, host)
    page = open_page(link_to(site), allow="ERR_CONNECTION|ERR_EMPTY")
    expect(reading(page, "Tables")).to_have_text("1")
    assert page.url == f"{site.url}/admin"
    expect(page.get_by_role("region", name="Chips")).to_contain_text("At tables100")

    for _ in range(20):
        site.call("POST", "/api/tables", {}, host)
    expect(reading(page, "Tables")).to_have_text("21")
    page.get_by_role("button", name="Older").click()
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    assert_accessible(page)
    page.set_viewport_size({"width": 390, "height": 844})
    assert_fits(page)

    site.kill()
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    site.start()
    expect(page.get_by_text("Live", exact=True)).to_be_visible()
    page.reload()

    for words, found in (("Spades table", 20), ("nobody", 0), (host["username"], 20)):
        page.get_by_label("Find a table").fill(words)
        expect(page.get_by_role("button", name="End table")).to_have_count(found)
    page.get_by_label("Find a table").fill("BOLD")
    expect(page.get_by_role("button", name="End table")).to_have_count(1)
    page.get_by_role("button", name="End table").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    page.get_by_role("dialog").get_by_role("button", name="End table").click()
    expect(page.get_by_text("No table matches.")).to_be_visible()
    expect(reading(page, "Tables")).to_have_text("20")
    assert site.call("GET", "/api/wallet", session=host) == {"balance": 10_000, "atTables": 0}


def test_an_operator_ends_a_table_that_is_set_aside(tmp_path, open_page):
    with Site(["--game", str(HERE / "nim.py")], data_dir=tmp_path) as site:
        table = new_table(site, site.guest(), "nim", bots=[1])
    # Without its game, the table is set aside, and that is logged as an error.
    with ServerProcess(data_dir=tmp_path) as site:
        page = open_page(link_to(site))
        row = page.get_by_role("group", name=f"Set aside: {table}")
        button(row, "End table").click()
        button(dialog(page), "End table").click()
        expect(row).to_have_count(0)
        page.close()
