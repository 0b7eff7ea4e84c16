"""Keys on the profile page, and keyed bots on the other pages."""

import httpx
from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits
from tests.web.steps import button, dialog, main, unique


def test_a_player_makes_a_key_and_withdraws_it(site, visit):
    ada, name = site.guest(), unique("Robo")
    page = visit(site, f"/#/profile/{ada['playerId']}", ada, phone=True)
    page.get_by_label("New bot").fill(name)
    button(page, "Make a key").click()
    assert dialog(page).get_by_label("Key", exact=True).input_value().startswith("tsk_")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name=f"{name} (bot)")).to_be_visible()
    assert_fits(page)
    page.get_by_role("link", name=f"{name} (bot)").click()
    expect(main(page)).to_contain_text(f"A bot, run by {ada['username']}")
    page.goto(site.url + "/#/leaderboard")
    button(page, "Your bots").click()
    expect(main(page)).to_contain_text("Your bots have not played each other")
    page.goto(f"{site.url}/#/profile/{ada['playerId']}")
    button(page, "Withdraw key").click()
    button(dialog(page), "Withdraw key").click()
    expect(page.get_by_role("link", name=f"{name} (bot)")).to_be_hidden()


def test_a_person_who_chooses_to_meets_a_bot_under_its_own_name(site, visit):
    owner, name = site.guest(), unique("Robo")
    made = site.call("POST", "/api/auth/keys", {"name": name}, owner)
    rules = {"format": "round-robin", "gameType": "arena", "visibility": "private"}
    link = site.call("POST", "/api/competitions", rules, owner)
    event, entry = link["competitionId"], {"token": link["token"]}
    with httpx.Client(headers={"authorization": f"Bearer {made['key']}"}, trust_env=False) as bot:
        bot.post(f"{site.url}/api/queue", json={"gameType": "arena"}).raise_for_status()
        bot.post(f"{site.url}/api/competitions/{event}/enter", json=entry).raise_for_status()
    page = visit(site, "/#/queue", site.guest(), phone=True)
    button(page, "Arena").click()
    page.get_by_label("Also meet bots").check()
    button(page, "Find a game").click()
    expect(page.get_by_role("heading", name="Rated game")).to_be_visible()
    expect(page.locator(".plate", has_text=name).get_by_text("bot")).to_be_visible()
    page.goto(f"{site.url}/#/competitions/{event}")
    expect(page.get_by_role("rowheader", name=f"bot {name}")).to_be_visible()
