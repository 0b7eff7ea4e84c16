"""The page that shows /openapi.json."""

from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits


def test_every_route_and_message_opens(site, open_page):
    document = site.call("GET", "/openapi.json")
    page = open_page(f"{site.url}/api-docs", phone=True)
    expect(page.get_by_role("heading", name="Socket /ws")).to_be_visible()
    routes = [
        route["operationId"] for path in document["paths"].values() for route in path.values()
    ]
    messages = [name for name in document["components"]["schemas"] if name.split(".")[-1].isupper()]
    shown = page.locator(".entry").evaluate_all("all => all.map((e) => (e.open = true) && e.id)")
    assert {*routes, *messages, "Act"} <= set(shown) and len(set(shown)) == len(shown)
    expect(page.locator(".entry > .inside")).to_have_count(len(shown))
    assert_fits(page)


def test_a_reader_follows_a_link_looks_into_a_view_and_searches(site, open_page):
    page = open_page(f"{site.url}/api-docs#state", dark=True)
    entry = page.locator("#state")
    expect(entry).to_contain_text("x-session-id with x-player-id, or Bearer (token)")
    expect(entry).to_be_in_viewport()
    entry.locator("summary", has_text="PokerView").click()
    entry.locator("summary", has_text="places").press("Enter")
    expect(entry.get_by_text("cards is null unless they are yours")).to_be_visible()

    page.get_by_role("searchbox").fill(" get STATE ")
    expect(page.locator(".entry")).to_have_count(1)
    assert_accessible(page)
    for words, found in (("tabletop", "/v1/lobbies/validate"), ("/ws", "camera")):
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(".entry .name", has_text=found).first).to_be_visible()
    page.get_by_role("searchbox").fill("no such thing")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
