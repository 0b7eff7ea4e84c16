from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.steps import (
    await_echo,
    await_prompt,
    await_state,
    await_turn,
    button,
    cards,
    dialog,
    move,
    new_table,
    press,
    state,
)


def on_plain_page(visit, site, table, guest, **options):
    """As if the game had brought no board."""
    page = visit(site, "/config.js", guest, **options)
    page.route(
        "**/hearts/board.js", lambda route: route.fulfill(content_type="text/javascript", body="")
    )
    page.goto(f"{site.url}/#/table/{table}")
    return page


def test_hearts_is_played_to_its_end_on_the_plain_page(site, visit):
    guest = site.guest()
    table = new_table(site, guest, "hearts", {"losingScore": 1}, bots=("east", "south", "west"))
    page = on_plain_page(visit, site, table, guest, phone=True)
    passed = await_turn(page)[:3]
    assert state(site, table, guest)["table"]["winners"] is None
    expect(button(page, "Pass 3 cards")).to_be_disabled()
    for card in passed:
        button(page, card).click()
    button(page, "Pass 3 cards").click()
    await_turn(page)
    assert not set(passed) & set(cards(page))
    press(page, 0)
    await_turn(page)
    assert_laid_out(page)
    assert_accessible(page)
    while "Play again" not in await_turn(page):
        assert_laid_out(page)
        press(page, 0)
    final = state(site, table, guest)
    scores = final["scores"]
    expect(page.get_by_role("group", name="North")).to_contain_text(f"Scores {scores['north']}")
    lowest = [seat for seat, score in scores.items() if score == min(scores.values())]
    assert final["table"]["winners"] == lowest
    expect(page.locator(".plate.winner")).to_have_count(len(lowest))

    button(page, "Hands").click()
    expect(page.get_by_role("listitem")).to_contain_text(f"{guest['username']} {scores['north']}")
    button(page, "Replay hand 1").click()
    button(dialog(page), "Next").click()
    expect(dialog(page).locator(".card")).to_have_count(13)


def test_a_game_without_cards_gets_its_settings_and_an_amount(site, visit):
    page = visit(site)
    button(page, "Create a table").click()
    button(dialog(page), "Nim").click()
    page.get_by_label("Stones").fill("7")
    page.get_by_label("Last stone").select_option(label="Loses")
    button(page, "Create").click()
    button(page, "Add bot").click()
    button(page, "Start the game").click()
    expect(page.get_by_role("definition")).to_have_text(["7", "loses"])
    expect(button(page, "Resign")).to_be_enabled()
    amount = page.get_by_label("Take amount", exact=True)
    amount.fill("8")
    expect(button(page, "Take 8")).to_be_disabled()
    amount.fill("7")
    button(page, "Take 7").click()
    expect(button(page, "Play again")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Bot 2 wins")).to_be_visible()


def test_a_hands_last_trick_and_score_stay_on_show(site, visit):
    guest = site.guest()
    table = new_table(site, guest, "hearts", bots=("east", "south", "west"))
    while len((view := await_prompt(site, table, guest))["hand"]) > 1:
        action, passing = view["prompt"]["legal"][0], {"type": "pass", "cards": view["hand"][:3]}
        move(site, table, guest, passing if "choose" in action else action)
    page = on_plain_page(visit, site, table, guest, pace="normal")
    await_turn(page)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    press(page, 0)
    await_state(site, table, guest, lambda view: view["handNumber"] > 1)
    await_echo(page)
    page.clock.run_for(3500)
    expect(page.locator(".played")).to_have_count(4)
    expect(page.locator(".hand .card")).to_have_count(0)
    page.clock.run_for(5000)
    expect(page.locator(".hand .card")).to_have_count(13)
