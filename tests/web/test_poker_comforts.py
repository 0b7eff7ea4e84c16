"""Moves in advance, shown cards, the all-in board and the time bank."""

import re
from itertools import groupby

import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.steps import POKER, act_on, await_state, button, buy_in, move, new_table, state

WATCH_BOARD = """() => {
  window.seen = [];
  window.motions = [];
  addEventListener("animationstart", (event) => motions.push(event.animationName));
  const count = (parts) => document.querySelectorAll(parts).length;
  new MutationObserver(() => seen.push([count(".board svg"), count(".plate.winner") > 0]))
    .observe(document.body, { childList: true, subtree: true });
}"""
WATCH_CLOCK = """() => {
  const note = () => (window.firstShown ??= document.querySelector(".at-b .clock")?.textContent);
  new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
}"""


@pytest.fixture
def heads_up(site, visit):
    """Gives the table, the player who is first to act, and the other one with their page."""

    def deal(**options):
        players = [site.guest("Ann"), site.guest("Ben")]
        table = new_table(site, players[0], "poker", POKER)
        for player in players:
            buy_in(site, table, player)
        await_state(site, table, players[0], lambda view: view["toAct"])
        first, second = sorted(players, key=lambda one: "prompt" not in state(site, table, one))
        page = visit(site, f"/#/table/{table}", second, phone=True, **options)
        expect(page.locator(".hand-name")).to_have_text(state(site, table, second)["myHandName"])
        return table, first, second, page

    return deal


def test_a_move_chosen_in_advance_is_made_only_at_the_price_that_was_seen(site, heads_up):
    table, first, second, page = heads_up()
    page.get_by_label("Check", exact=True).check()
    assert_laid_out(page)
    assert_accessible(page)
    move(site, table, first, {"type": "raise", "amount": 50})
    button(page, "Call 48").click()
    button(page, "Check").click()

    page.get_by_label("Check", exact=True).check()
    move(site, table, first, {"type": "check"})
    expect(page.locator(".board svg")).to_have_count(4)
    button(page, "Check").click()
    page.get_by_label("Check/fold").check()
    act_on(site, table, first, "sit-out")
    move(site, table, first, {"type": "raise", "amount": 10})
    expect(page.locator(".pot")).to_contain_text(f"{first['username']} wins 100")

    view = state(site, table, second)
    seat = view["mySeat"]
    page.get_by_role("button", name="Show the").last.click()
    expect(page.get_by_role("button", name="Show the").last).to_be_disabled()
    assert state(site, table, first)["places"][seat]["showing"] == view["places"][seat]["cards"][1:]
    act_on(site, table, first, "show", cards=state(site, table, first)["places"][1 - seat]["cards"])
    expect(page.locator(".at-t .hole svg")).to_have_count(2)
    assert_laid_out(page)


def test_an_all_in_board_comes_card_by_card_before_the_winner(site, heads_up):
    table, first, _, page = heads_up(pace="fast", reduced_motion="no-preference")
    move(site, table, first, {"type": "raise", "amount": 200})
    page.evaluate(WATCH_BOARD)
    button(page, "Call 198").click()
    page.wait_for_function("() => seen.some(([, won]) => won)")
    steps = [step for step, _ in groupby(page.evaluate("seen"))]
    assert steps[:7] == [*([size, False] for size in range(6)), [5, True]]
    assert "turn-over" in page.evaluate("motions")


def test_the_time_bank_runs_when_the_turn_is_up(site, visit):
    guest = site.guest()
    table = new_table(site, guest, "poker", POKER | {"turnTimeSec": 5}, timeBankSec=80)
    buy_in(site, table, guest)
    page = visit(site, f"/#/table/{table}", guest, phone=True)
    page.evaluate(WATCH_CLOCK)
    button(page, "Fill with bots").click()
    expect(page.locator(".at-b .clock")).to_have_text(re.compile(r"^\+[1-7]\ds"))
    assert re.fullmatch(r"\ds \+80", page.evaluate("firstShown"))
