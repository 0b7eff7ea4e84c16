"""Setting a tabletop from pack files."""

import json

from playwright.sync_api import expect

from tests.tabletop.kit import deck, duel, pack, piece
from tests.web.checks import assert_accessible, assert_fits
from tests.web.play_steps import MARKUP, NARROW, on_felt, open_with_pictures, standard


def choose(page, name, text):
    file = {"name": name, "mimeType": "application/json", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_home_takes_pack_files_and_names_the_one_at_fault(site, visit):
    page = visit(site, allow="status of 400")
    page.get_by_role("button", name="Tabletop").click()
    choose(page, "notes.json", "{oops")
    expect(page.get_by_role("alert")).to_contain_text("notes.json cannot be read as JSON")
    page.get_by_role("button", name="Remove notes.json").click()

    red = pack("red", standard("main"), standard("sideboard", ["3C"]), pieces=[piece()])
    choose(page, "red.json", "\ufeff" + json.dumps(red, indent=1).replace("\n", "\r\n"))
    expect(page.get_by_role("button", name="Open this table")).to_be_visible()
    choose(page, f"{MARKUP}.json", json.dumps(pack("blue", deck(back="gen:nothing"))))
    expect(page.get_by_role("alert")).to_contain_text(f"{MARKUP}.json: deck 'Deck': back is")

    dropped = page.evaluate_handle(
        """([name, text]) => {
            const data = new DataTransfer();
            data.items.add(new File([text], name));
            return data;
        }""",
        [f"{MARKUP}.json", json.dumps(pack("red", standard("blue-game", ["9H", "8H"])))],
    )
    page.locator(".pack-drop").dispatch_event("drop", {"dataTransfer": dropped})
    page.get_by_role("button", name="Open this table").click()
    for name in ("Main: 4 cards", "Game: 2 cards", "Sideboard: 1 card", "Coin"):
        expect(on_felt(page, name)).to_be_visible()


def test_one_pack_is_shared_or_copied_and_a_whole_request_is_taken(site, open_page):
    page = open_with_pictures(open_page, site, "about:blank", viewport=NARROW)
    for decks, piles in (("One shared deck", 1), ("A deck each", 3)):
        page.goto(f"{site.url}/play")
        choose(page, "tarot.json", json.dumps(pack("tarot", standard("main"), peices=[])))
        expect(page.get_by_role("list", name="Warnings")).to_contain_text("Did you mean 'pieces'?")
        page.get_by_role("button", name="3 seats").click()
        page.get_by_role("button", name=decks).click()
        assert_fits(page)
        page.get_by_role("button", name="Open this table").click()
        expect(on_felt(page, "Main: 4 cards")).to_have_count(piles)
        expect(page.locator(".person.free")).to_have_count(2)

    page.goto(f"{site.url}/play")
    choose(page, "duel.json", json.dumps(duel()))
    expect(page.get_by_text("Whole table")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Open this table").click()
    expect(on_felt(page, "Deck: 3 cards")).to_have_count(2)
