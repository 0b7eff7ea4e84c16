"""What a player does, in the words on the screen."""

import re
import time
from uuid import uuid4

from playwright.sync_api import expect

WAIT_SECONDS = 60
UNREACHABLE = r"WebSocket connection to .* failed|net::ERR_"
POKER = {
    "smallBlind": 1,
    "bigBlind": 2,
    "minBuyIn": 50,
    "maxBuyIn": 200,
    "maxPlayers": 2,
    "rakePercent": 0,
    "rakeCap": 0,
    "rakeMinPot": 0,
    "rakeRequiresFlop": True,
    "turnTimeSec": 90,
    "turnTimerEnabled": True,
}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def dialog(page):
    return page.get_by_role("dialog")


def cards(page):
    return page.locator(".hand .card").evaluate_all("all => all.map(card => card.ariaLabel)")


def unique(name):
    return f"{name} {uuid4().hex[:6]}"


def new_table(site, host, game="spades", settings=None, *, bots=(), **options):
    body = {"tableId": uuid4().hex, "gameType": game, "settings": settings or {}, **options}
    table = site.call("POST", "/api/tables", body, host)["tableId"]
    for seat in bots:
        site.call("POST", f"/api/tables/{table}/add-bot", {"seat": seat}, host)
    return table


def state(site, table, player):
    return site.call("GET", f"/api/tables/{table}/state", session=player)


def await_turn(page):
    """Wait until a move is asked for, or the game is over. Gives the dock's buttons by name."""
    enabled = page.locator(".dock button:enabled:not(.showing *)")
    enabled.first.wait_for()
    return enabled.evaluate_all(
        "all => all.map(b => b.querySelector('[aria-label]')?.ariaLabel ?? b.innerText.trim())"
    )


def press(page, place):
    """By keyboard alone, press the dock's button at this place among those that are enabled."""
    for _ in range(place + 1 if place >= 0 else -place):
        page.keyboard.press("ArrowRight" if place >= 0 else "ArrowLeft")
    page.keyboard.press("Enter")


def tab_to(page, name):
    """By keyboard alone, reach a button anywhere on the page and press it."""
    target = page.get_by_role("button", name=name)
    target.wait_for()
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("button => button === document.activeElement"):
            return page.keyboard.press("Enter")
    raise AssertionError(f"Tab never reaches {name}")


def expect_my_turn(page):
    expect(page).to_have_title(re.compile("^Your turn"))


def act_on(site, table, player, command, **body):
    return site.call("POST", f"/api/tables/{table}/{command}", body, player)


def link(site, table, host, kind="join"):
    return act_on(site, table, host, f"{kind}-link")[f"{kind}Url"]


def buy_in(site, table, player, amount=200):
    site.call("POST", "/api/deposit", {"tableId": table, "amount": amount}, player)


def await_state(site, table, player, is_reached):
    """Bots and deals follow a request in their own time, so its reply says nothing of them."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not is_reached(view := state(site, table, player)):
        assert time.monotonic() < deadline, f"The table stayed as {view}"
        time.sleep(0.02)
    return view


def await_prompt(site, table, player):
    return await_state(site, table, player, lambda view: "prompt" in view)


def move(site, table, player, action):
    """Over HTTP, once the player is due."""
    turn = await_prompt(site, table, player)["prompt"]["turn"]
    return act_on(site, table, player, "act", turn=turn, action=action)


def bid(site, table, player, tricks):
    return move(site, table, player, {"type": "bid", "bid": tricks})


def own_tables(site, player):
    return site.call("GET", "/api/player/tables", session=player)["tables"]


def main(page):
    return page.get_by_role("main")


def chat_log(page):
    """What was said and announced, whichever tab is open."""
    return page.locator(".chat-log")


def await_echo(page):
    """Say something and hear it back. The page then has all that the server sent before."""
    page.get_by_label("Message").evaluate("box => { box.value = 'Hm'; box.form.requestSubmit() }")
    expect(chat_log(page).locator("b")).to_have_count(1)


def group_link(host):
    button(host.locator(".dock"), "Share a link").click()
    url = dialog(host).get_by_label("Link", exact=True).input_value()
    button(dialog(host), "Close").click()
    return url


def session_of(page):
    return page.evaluate("JSON.parse(localStorage.getItem('tableside.session'))")
