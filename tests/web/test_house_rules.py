import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits
from tests.web.steps import act_on, await_turn, button, dialog, new_table, own_tables, state


def test_the_form_fills_from_a_preset_and_quick_play_keeps_the_choice(site, visit):
    guest = site.guest()
    page = visit(site, "/", guest, phone=True)
    button(page, "Create a table").click()
    page.get_by_text("More settings").click()
    preset, target = page.get_by_label("Rules"), page.get_by_label("Points to win")
    blind_nil = page.get_by_label("Blind nil")
    expect(target).to_have_value("500")
    expect(blind_nil).not_to_be_checked()
    assert_fits(page)
    assert_accessible(page)
    preset.select_option(label="Partnership")
    expect(target).to_have_value("250")
    expect(blind_nil).to_be_checked()
    preset.select_option(label="Standard")
    target.fill("300")
    page.get_by_label("Bags that cost 100").fill("")
    page.get_by_label("Least team bid").fill("7")
    button(page, "Create").click()
    expect(page.locator(".rules")).to_contain_text("First team to 300 wins.")
    expect(page.locator(".rules")).to_contain_text("Bags cost nothing.")

    page.get_by_role("link", name="Tableside").click()
    button(page, "Create a table").click()
    expect(target).to_have_value("300")
    button(dialog(page), "Close").click()
    page.get_by_role("button", name="Play Spades").click()
    offered = await_turn(page)
    quick = next(row for row in own_tables(site, guest) if row["name"] == "Spades with bots")
    view = state(site, quick["tableId"], guest)
    chosen = {"bidding": "individual", "targetScore": 300, "bagLimit": None, "minimumBid": 7}
    assert chosen.items() <= view["rules"].items()
    partner = 0 if view["bids"]["south"] == "nil" else view["bids"]["south"]
    totals = [partner + (0 if bid == "Nil" else int(bid)) for bid in offered]
    assert sorted(totals) == list(range(max(7, partner), 14))


@pytest.mark.parametrize(("counts", "shown"), [(False, 0), (True, 1)])
def test_a_failed_nils_tricks_show_towards_the_bid_only_if_they_count(site, visit, counts, shown):
    players = {seat: site.guest() for seat in ("north", "east", "south", "west")}
    rules = {"rules": "standard", "failedNilCounts": counts}
    table = new_table(site, players["north"], settings=rules)
    for seat in ("east", "south", "west"):
        act_on(site, table, players[seat], "sit", seat=seat)
    # One of each team bids nil, so soon one of them takes a trick.
    bids = {"north": "nil", "east": "nil", "south": 4, "west": 4}
    view = state(site, table, players["north"])
    while not (failed := [seat for seat in ("north", "east") if view["tricksWon"][seat]]):
        seat = view["table"]["toAct"][0]["seat"]
        prompt = state(site, table, players[seat])["prompt"]
        action = prompt["legal"][0 if bids[seat] == "nil" else -1]
        if view["phase"] == "bidding":
            action = {"type": "bid", "bid": bids[seat]}
        act_on(site, table, players[seat], "act", turn=prompt["turn"], action=action)
        view = state(site, table, players["north"])
    partners = view["tricksWon"]["south" if failed == ["north"] else "west"]
    page = visit(site, f"/#/table/{table}", players[failed[0]])
    expect(page.locator(".score-strip > div").first).to_contain_text(f"{partners + shown} of 4")
