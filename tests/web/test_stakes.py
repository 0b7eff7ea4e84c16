"""What the page says about chips is what happens to them."""

import re

from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_laid_out
from tests.web.steps import (
    POKER,
    await_prompt,
    await_state,
    await_turn,
    button,
    buy_in,
    chat_log,
    dialog,
    main,
    move,
    new_table,
    state,
)

NO_CLOCK = POKER | {"turnTimerEnabled": False}
FOLD, CALL = {"type": "fold"}, {"type": "call"}


def heads_up(site, **settings):
    """Ann hosts, has the small blind and is due."""
    ann, ben = site.guest("Ann"), site.guest("Ben")
    table = new_table(site, ann, "poker", NO_CLOCK | settings)
    for player in (ann, ben):
        buy_in(site, table, player)
    await_prompt(site, table, ann)
    return table, ann, ben


def balance(site, player):
    return site.call("GET", "/api/wallet", session=player)["balance"]


def test_a_kick_and_an_end_are_seen_coming_and_the_hand_is_played_out(impatient_site, visit):
    site = impatient_site
    table, ann, ben = heads_up(site)
    host = visit(site, f"/#/table/{table}", ann)
    page = visit(site, f"/#/table/{table}", ben, phone=True)
    await_turn(host)
    host.get_by_label("Bet size", exact=True).fill("3")
    expect(host.locator(".dock")).to_contain_text("Enter a whole number from 4 to 200.")

    button(host, "Table").click()
    button(host, "Manage Ben").click()
    button(host, "Remove").click()
    expect(dialog(host)).to_contain_text("They play this hand out first")
    button(dialog(host), "Remove").click()
    expect(main(host)).to_contain_text("The host is removing Ben after this hand.")
    expect(main(page)).to_contain_text("The host is removing you after this hand.")
    assert_laid_out(page)
    assert_accessible(page)
    button(host, "End table").click()
    button(dialog(host), "End table").click()
    expect(main(page)).to_contain_text("The host is ending the table after this hand.")

    button(host, "Fold").click()
    expect(main(page)).to_contain_text("201 chips went back to your wallet.")
    expect(main(host)).to_contain_text("You ended the table.")
    assert [balance(site, ann), balance(site, ben)] == [9_999, 10_001]

    # One page has the ledger, and the other, with nothing noted in its browser, has only the news.
    page.evaluate("localStorage.removeItem('tableside.ledgers')")
    for visitor in (host, page):
        visitor.reload()
        with visitor.expect_download() as saving:
            button(visitor, "Download as PHH").click()
        assert saving.value.path().read_text().startswith("[1]\n")


def test_a_leaver_is_told_the_cost_may_wait_and_comes_back_with_what_they_took(
    impatient_site, visit
):
    site = impatient_site
    table, ann, ben = heads_up(site, maxPlayers=3, maxBuyIn=500)
    page = visit(site, f"/#/table/{table}", ben, phone=True)
    expect(page.locator(".mine svg")).to_have_count(2)
    for stays in (True, False):
        button(page, "Leave table").click()
        expect(dialog(page)).to_contain_text("you take 198 chips and give up the 2")
        expect(dialog(page)).to_contain_text("unless your hand wins with no bet to call")
        button(page, "Leave after this hand").click()
        expect(main(page)).to_contain_text("You leave after this hand.")
        if stays:
            button(page, "Stay").click()
            expect(button(page, "Stay")).to_have_count(0)
    move(site, table, ann, FOLD)
    expect(main(page)).to_contain_text("You have left this table. 201 chips went back")

    page.reload()
    button(page, "Sit here").first.click()
    expect(dialog(page)).to_contain_text("201 to 500")
    button(dialog(page), "Sit down").click()
    expect(page.locator(".mine svg")).to_have_count(2)
    if "prompt" not in state(site, table, ben):
        move(site, table, ann, CALL)
    button(page, "All in").click()
    button(page.locator(".moves"), "All in 500").click()
    button(page, "Leave table").click()
    expect(dialog(page)).to_contain_text("You are all in for 500. Your hand stays in")


def test_the_next_match_waits_while_its_result_is_on_show(impatient_site, visit):
    site, guest = impatient_site, impatient_site.guest()
    table = new_table(site, guest, "arena", NO_CLOCK | {"scoreTarget": 1}, bots=[1])
    buy_in(site, table, guest)
    page = visit(site, f"/#/table/{table}", guest, pace="normal")
    await_turn(page)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    # The bot bids high for a prize that ends the match, so the lowest card never ties.
    page.locator(".hand button:enabled").first.click()
    expect(page.locator(".pot")).to_contain_text("scores")
    page.clock.run_for(2000)
    expect(page.get_by_role("heading", name="wins 100 chips")).to_be_visible()
    expect(page.locator(".at-b .note")).to_have_text("150 chips")
    button(page, "Leave table").click()
    expect(page).not_to_have_url(re.compile(table))
    assert balance(site, guest) == 9_950


def test_a_newcomer_posts_a_blind_and_calls_the_clock_on_a_closed_tab(site, visit):
    ann, ben, cy, di = (site.guest(name) for name in ("Ann", "Ben", "Cy", "Di"))
    table = new_table(site, ann, "poker", NO_CLOCK | {"maxPlayers": 4, "turnTimeSec": 5})
    for player in (ann, ben):
        buy_in(site, table, player)
    closing = visit(site, f"/#/table/{table}", ann)
    await_turn(closing)
    for player in (cy, di):
        buy_in(site, table, player)
    page = visit(site, f"/#/table/{table}", di, phone=True)
    button(page, "Post 2 and play the next hand").click()
    expect(page.locator(".dock")).to_contain_text("You post a big blind at the next deal.")

    closing.close()
    expect(page.locator(".plate", has_text="Ann")).to_contain_text("away")
    button(page, "Call the clock").click()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"[3-6]\ds"))
    expect(chat_log(page)).to_contain_text("The clock was called on Ann.")
    assert_laid_out(page)


def test_a_top_up_follows_the_stack_and_a_result_names_each_pot_and_the_rake(impatient_site, visit):
    site = impatient_site
    ann, ben, cy = (site.guest(name) for name in ("Ann", "Ben", "Cy"))
    raked = {"maxPlayers": 3, "rakePercent": 5, "rakeCap": 3}
    table = new_table(site, ann, "poker", NO_CLOCK | raked)
    buy_in(site, table, ann, 100)
    buy_in(site, table, ben, 150)
    page = visit(site, f"/#/table/{table}", ben)
    expect(page.locator(".mine svg")).to_have_count(2)
    buy_in(site, table, cy, 50)
    button(page, "Top up").click()
    expect(dialog(page)).to_contain_text("1 to 52")
    move(site, table, ann, FOLD)
    button(page, "Add chips").click()
    expect(dialog(page)).to_have_count(0)

    def is_due_or_done(view):
        return view["toAct"] or view["table"]["hands"] >= 2

    while (view := await_state(site, table, ann, is_due_or_done))["table"]["hands"] < 2:
        for due in view["toAct"]:
            player = (ann, ben, cy)[due]
            last = state(site, table, player)["prompt"]["legal"][-1]
            shove = {"type": "raise", "amount": last["max"]} if "max" in last else CALL
            move(site, table, player, shove)
    button(page, "Hands").click()
    expect(page.get_by_role("listitem").first).to_contain_text(
        re.compile(r"Main pot: \w+ wins .*Side pot: \w+ wins .*Rake 3")
    )
