"""What the page asks of the device: a call to one's turn, a lit screen, a place among its apps."""

import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible
from tests.web.conftest import BROWSER_NAMES, launch
from tests.web.steps import await_turn, button, new_table

# Notes each use of the device. The tab passes for one in the background.
SPY = """
window.used = [];
const spy = (owner, method, name) => {
  const real = owner[method];
  owner[method] = function (...values) {
    used.push(name);
    return real.apply(this, values);
  };
};
spy(AudioScheduledSourceNode.prototype, "start", "sound");
spy(Navigator.prototype, "vibrate", "vibration");
spy(ServiceWorkerRegistration.prototype, "showNotification", "notification");
spy(WakeLock.prototype, "request", "awake");
document.hasFocus = () => false;
"""
CALLS = {"sound": "Play a sound", "vibration": "Vibrate", "notification": "Notify me"}


@pytest.fixture(scope="module")
def browser(playwright):
    """The whole browser: its headless shell shows no notification and installs nothing."""
    with launch(playwright, BROWSER_NAMES) as launched:
        yield launched


def test_a_turn_calls_in_three_ways_that_can_be_switched_off(site, visit):
    guest = site.guest()
    table = new_table(site, guest, bots=("east", "south", "west"))
    page = visit(site, "/config.js", guest, phone=True, sound=True, permissions=["notifications"])
    page.add_init_script(SPY)
    page.goto(f"{site.url}/#/table/{table}")
    button(page, "Options").click()
    page.wait_for_function("() => used.includes('awake')")
    page.get_by_label("Notify me").check()
    assert_accessible(page)

    page.evaluate("used.length = 0")
    button(page, "3").click()
    page.wait_for_function("calls => calls.every((call) => used.includes(call))", arg=list(CALLS))
    for switch in CALLS.values():
        page.get_by_label(switch).uncheck()
    page.evaluate("used.length = 0")
    page.locator(".hand button:enabled").first.click()
    await_turn(page)
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 300))")
    assert page.evaluate("used") == []

    page.get_by_label("Four-colour deck").check()
    page.goto(site.url)
    expect(page.locator(".fan .clubs")).to_be_visible()
    suits = page.locator(".fan svg.card")
    assert len(set(suits.evaluate_all("all => all.map(e => getComputedStyle(e).color)"))) == 4


def test_the_site_can_be_installed_and_starts_at_home(site, visit):
    page = visit(site)
    devtools = page.context.new_cdp_session(page)
    found = devtools.send("Page.getAppManifest")
    assert found["errors"] == []
    faults = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
    page.goto(found["manifest"]["startUrl"])
    expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()
