"""Starts Firefox and WebKit as the system installs them, and evens out their drivers."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from marionette_driver import errors as marionette_errors
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.common import exceptions as selenium_errors

FIREFOX_PREFERENCES = {
    # With no names and no proxy, Firefox's own services reach nothing. The site is at an address.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.useOverlayScrollbars": 1,
    # The dark theme. WebKit has the light one.
    "layout.css.prefers-color-scheme.content-override": 0,
}
# As they come, both toolbars keep their windows wider than a phone.
HIDE_FIREFOX_TOOLBAR = """
    document.documentElement.style.minWidth = 0;
    document.getElementById("navigator-toolbox").style.display = "none";
"""
NARROW_WEBKIT_TOOLBAR = "button, entry { min-width: 0; padding: 0; margin: 0; }"


def program(*names, package):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"No {names[0]} on PATH. On Debian: apt install {package}")


class Firefox:
    """Driven by Mozilla's Marionette client, because Debian has no geckodriver."""

    name = "firefox"
    REDRAWN = (marionette_errors.StaleElementException, marionette_errors.NoSuchElementException)

    def __init__(self, driver):
        self.driver = driver

    def go(self, url):
        self.driver.navigate(url)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def drag(self, start, *points):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down()
        for point in points:
            mouse.pointer_move(*point)
        mouse.pointer_up().perform()

    def screenshot(self):
        return self.driver.screenshot(format="binary", full=False)


class WebKit:
    name = "webkit"
    REDRAWN = (
        selenium_errors.StaleElementReferenceException,
        selenium_errors.NoSuchElementException,
    )

    def __init__(self, driver):
        self.driver = driver

    def go(self, url):
        self.driver.get(url)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def drag(self, start, *points):
        actions = webdriver.ActionChains(self.driver, duration=0).w3c_actions
        mouse = actions.pointer_action.move_to_location(*start).pointer_down()
        for point in points:
            mouse.move_to_location(*point)
        mouse.pointer_up()
        actions.perform()

    def screenshot(self):
        return self.driver.get_screenshot_as_png()


@contextmanager
def open_firefox(folder):
    driver = Marionette(
        app="fxdesktop",
        bin=program("firefox-esr", "firefox", package="firefox-esr"),
        port=0,
        headless=True,
        prefs=FIREFOX_PREFERENCES,
        workspace=str(folder),
        gecko_log=str(folder),
    )
    try:
        driver.start_session()
        with driver.using_context("chrome"):
            driver.execute_script(HIDE_FIREFOX_TOOLBAR)
        yield Firefox(driver)
    finally:
        driver.cleanup()


@contextmanager
def virtual_display():
    command = [program("Xvfb", package="xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def open_webkit(folder):
    """WebKitGTK's MiniBrowser, which has no services of its own that use the network."""
    path = program("WebKitWebDriver", package="webkit2gtk-driver")
    options = webdriver.WebKitGTKOptions()
    options.proxy = webdriver.Proxy({"proxyType": "direct"})
    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0/gtk.css").write_text(NARROW_WEBKIT_TOOLBAR)
    with virtual_display() as display:
        settings = {"DISPLAY": display, "GDK_BACKEND": "x11", "XDG_CONFIG_HOME": str(folder)}
        service = webdriver.WebKitGTKService(path, env=os.environ | settings)
        with webdriver.WebKitGTK(options, service) as driver:
            yield WebKit(driver)
