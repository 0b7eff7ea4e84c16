import json
import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.site import Site

HERE = Path(__file__).parent
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
WAIT_MS = 30_000
# The same engine without the browser around it. A page costs a third less to open there.
SHELL_NAMES = ("chromium-headless-shell", "chrome-headless-shell")
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
UNWANTED_FEATURES = (
    # Each new window would load these pages of Chromium's own, which doubles its work.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    # From Playwright's list, which ours replaces: they hold back input, or use the network.
    "PaintHolding,HttpsUpgrades,DestroyProfileOnBrowserClose,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,LensOverlay,Translate"
)
BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    f"--disable-features={UNWANTED_FEATURES}",
    # No page lives long enough to repay the optimising compilers.
    "--js-flags=--max-lazy --no-maglev --no-turbofan",
]
# A test clicks faster than a person, so two clicks on one spot would pass for a double tap.
EVERY_CLICK_IS_MEANT = "addEventListener('pointerup', () => dispatchEvent(new Event('input')))"
# A link's page asks about it every two seconds, and may do so just as its own Sit down spends it.
LINK_POLL = re.compile(r"/join-link/|/buy-in\?token=")


def launch(playwright, names):
    """TABLESIDE_BROWSER, or the first of `names` on PATH, or the one that Playwright installed."""
    on_path = next(filter(None, map(shutil.which, names)), None)
    chosen = os.environ.get("TABLESIDE_BROWSER")
    path = chosen or on_path or playwright.chromium.executable_path
    if not (chosen or Path(path).exists() or os.environ.get("CI")):
        pytest.skip("No Chromium: run `playwright install chromium`, or set TABLESIDE_BROWSER.")
    return playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS)


# Not for the session: while Playwright runs, its thread has a running asyncio loop, and the same
# worker goes on to Trio's tests.
@pytest.fixture(scope="package")
def playwright():
    expect.set_options(timeout=WAIT_MS)
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def browser(playwright):
    with launch(playwright, SHELL_NAMES + BROWSER_NAMES) as launched:
        yield launched


@pytest.fixture(scope="session")
def site():
    """A server that tests share, and so never stop."""
    games = ["--game", str(HERE.parents[1] / "examples/hearts.py"), "--game", str(HERE / "nim.py")]
    with Site(["--no-rate-limits", "--test-mode", "--tick-ms", "0", *games]) as shared:
        yield shared


@pytest.fixture(scope="session")
def impatient_site():
    """The same, but it deals again at once, and hardly waits for a player who has gone."""
    flags = ["--no-rate-limits", "--tick-ms", "0", "--hand-pause", "0"]
    with Site([*flags, "--game", str(HERE / "impatient.py")]) as shared:
        yield shared


@pytest.fixture
def start_site():
    """Starts a server of the test's own, with these flags of `tableside serve`."""
    with ExitStack() as sites:
        yield lambda *flags: sites.enter_context(Site(flags))


# It asks for start_site so that pages close before their servers do.
@pytest.fixture
def open_page(browser, start_site):
    """Opens an address as a new visitor. Any console error fails the test.

    Chromium itself logs each refused request, so a test that provokes one names it in `allow`.
    """
    contexts, errors = [], []

    def open_(url, *, phone=False, dark=False, allow=None, double_taps=False, saved=(), **options):
        context = browser.new_context(
            **{
                "viewport": PHONE if phone else DESKTOP,
                "has_touch": phone,
                "color_scheme": "dark" if dark else "light",
                "reduced_motion": "reduce",
                **options,
            }
        )
        contexts.append(context)
        context.set_default_timeout(WAIT_MS)
        if not double_taps:
            context.add_init_script(EVERY_CLICK_IS_MEANT)

        def note(message):
            if "status of 410" in message.text and LINK_POLL.search(message.location["url"]):
                return
            if message.type == "error" and not (allow and re.search(allow, message.text)):
                errors.append(f"{message.text} ({message.location['url']})")

        context.on("console", note)
        context.on("weberror", lambda thrown: errors.append(thrown.error.stack or thrown.error))
        page = context.new_page()
        # Quicker than Playwright's `storage_state`, which opens a page of its own to do this.
        save = f"for (const [name, text] of {json.dumps(saved)}) localStorage.setItem(name, text)"
        with page.add_init_script(save):
            page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not errors, "\n".join(map(str, errors))


@pytest.fixture
def visit(open_page):
    """Opens the client at a site's path, as a newcomer or as `player`, with no pauses in play."""

    def visit_(site, path="/", player=None, pace="instant", sound=False, **options):
        # With sound on, a page keeps an audio thread at work from its first click.
        saved = {"tableside.pace": pace, "tableside.sound": sound}
        if player:
            saved["tableside.session"] = {"isGuest": True, **player}
        items = [(name, json.dumps(value)) for name, value in saved.items()]
        return open_page(site.url + path.removeprefix(site.url), saved=items, **options)

    return visit_
