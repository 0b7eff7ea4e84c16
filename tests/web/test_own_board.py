"""A plug-in's own board."""

import re
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.steps import (
    await_echo,
    await_prompt,
    await_state,
    await_turn,
    button,
    cards,
    move,
    new_table,
    press,
    state,
)

ROOT = Path(__file__).parents[2]
BOTS = ("east", "south", "west")


def test_a_board_is_the_file_beside_its_game(site):
    def board(game):
        return httpx.get(f"{site.url}/api/games/{game}/board.js", trust_env=False)

    assert board("hearts").text == (ROOT / "examples/hearts.js").read_text()
    assert (board("nim").status_code, board("nim").text) == (200, "")
    assert board("whist").json()["code"] == "UNKNOWN_GAME"


def test_hearts_is_played_on_its_own_board(site, visit):
    guest = site.guest()
    table = new_table(site, guest, "hearts", {"losingScore": 1}, bots=BOTS)
    page = visit(site, f"/#/table/{table}", guest, phone=True)
    expect(page.get_by_text("Choose three cards for East bot")).to_be_visible()
    passed = await_turn(page)[:3]
    for card in passed:
        button(page, card).click()
    button(page, "Pass 3 cards").click()
    await_turn(page)
    assert not set(passed) & set(cards(page))
    press(page, 0)
    await_turn(page)
    trick = page.get_by_role("group", name="Trick")
    expect(trick).to_have_css("display", "grid")
    expect(trick.get_by_role("img")).to_have_count(len(state(site, table, guest)["trick"]))
    assert_laid_out(page)
    assert_accessible(page)

    while len((view := await_prompt(site, table, guest))["hand"]) > 1:
        move(site, table, guest, view["prompt"]["legal"][0])
    page = visit(site, f"/#/table/{table}", guest, pace="normal")
    await_turn(page)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    press(page, 0)
    final = await_state(site, table, guest, lambda view: view["table"]["finished"])
    await_echo(page)

    def run_until(locator):
        for _ in range(200):
            if locator.count():
                return
            page.clock.run_for(500)
        raise AssertionError(f"{locator} is never shown")

    run_until(page.locator(".hearts-trick .best"))
    expect(page.locator(".hearts-trick .card")).to_have_count(4)
    run_until(page.locator(".hearts-result"))
    taken = [f"+{points}" for points in final["pointsThisHand"].values()]
    expect(page.locator(".hearts-result b")).to_have_text(taken)
    run_until(button(page, "Play again"))
    expect(page.locator(".plate.winner")).to_have_count(len(final["table"]["winners"]))


def manuals_board():
    manual = (ROOT / "docs/writing-a-game.md").read_text()
    return re.search(r"## Bring your own board.*?```js\n(.*?)```", manual, re.S)[1]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (manuals_board(), "High card"),
        ("export const Board = () => { throw new Error('Oops') }", "Pass direction"),
        ("throw new Error('Oops')", "Pass direction"),
    ],
    ids=["the manual's", "throws when drawn", "throws when loaded"],
)
def test_a_board_is_drawn_or_else_the_plain_one(site, visit, source, shown):
    guest = site.guest()
    table = new_table(site, guest, "hearts", bots=BOTS)
    page = visit(site, "/config.js", guest, allow="Oops")
    page.route(
        "**/hearts/board.js",
        lambda route: route.fulfill(content_type="text/javascript", body=source),
    )
    page.goto(f"{site.url}/#/table/{table}")
    expect(page.locator(".felt")).to_contain_text(shown)
    expect(page.locator(".hand .card")).to_have_count(13)
