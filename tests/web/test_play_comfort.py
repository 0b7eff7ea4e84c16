"""What makes a tabletop usable: names, pictures, small screens, and gestures that do no more."""

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.tabletop.kit import deck, pack, piece
from tests.web.checks import assert_fits
from tests.web.play_steps import (
    NARROW,
    act,
    centre,
    drag,
    expect_hand,
    friend_at,
    hand,
    link,
    new_lobby,
    on_felt,
    open_with_pictures,
    ready_table,
    standard,
    swipe,
)


def touching(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_a_score_goes_below_zero_and_says_whose_it_is(site, open_page):
    page = open_page("about:blank")
    with friend_at(site, ready_table(page, site, 2), 1, "Bob") as friend:
        on_felt(page, "Bob\N{RIGHT SINGLE QUOTATION MARK}s Score: 0").click()
        act(page, "\N{MINUS SIGN}10")
        friend.entity("pieces", "seat1:score", value=-10)
        expect(on_felt(page, "Score: -10").locator(".caption")).to_contain_text("Bob")


def test_a_card_in_an_infinite_bag_comes_out_once(site, open_page):
    coins = piece("bag", "Bank", infinite=True, contents=[{"kind": "token", "name": "Coin"}])
    page = open_page(link(site, new_lobby(site, pieces=[coins]), 0))
    drag(page, on_felt(page, "Deck: 4 cards"), on_felt(page, "Bank"))
    for _ in range(4):
        act(page, "Take one")
    expect(on_felt(page, "Coin")).to_have_count(3)
    expect_hand(page, "ace of spades")


def test_a_packs_names_and_pictures_are_shown_as_it_has_them(site, open_page):
    art = "https://art.example/good/img_001.png"
    cards = [
        {"code": "a", "name": "Salt Marsh", "face": art, "orientation": "landscape"},
        {"code": "b", "name": "Vista", "face": art},
        {"code": "c", "name": "Lost Art", "face": "https://art.example/img_002.png"},
    ]
    sites = deck("main", name="Atlas of Realms", cards=cards, isFaceUp=True)
    realm = pack("realm", sites, pieces=[piece("pawn", "Scout", (4, 0), imageUrl=art)])
    url = site.call("POST", "/v1/lobbies", {"version": 1, "layout": "open-1p", "packs": [realm]})
    page = open_with_pictures(open_page, site, url["seats"][0]["url"])
    expect(on_felt(page, "Scout").locator(".loaded img")).to_be_visible()

    def assert_upright(thing):
        picture = thing.locator(".loaded img")
        box = picture.bounding_box()
        own = picture.evaluate("img => img.offsetWidth / img.offsetHeight")
        assert (box["width"] / box["height"], own) == approx((1.4, 1.4), abs=0.04)

    pile = on_felt(page, "Atlas of Realms: 3 cards, Salt Marsh on top")
    expect(pile.locator(".caption")).to_have_text("Atlas of Realms")
    assert_upright(pile)
    pile.click()
    page.keyboard.press("3")
    expect_hand(page, "Salt Marsh", "Vista", "Lost Art")
    expect(hand(page).last).to_have_text("Lost Art")
    for index in (0, 1):
        assert_upright(hand(page).nth(index))


def test_a_finger_sorts_the_hand_and_never_swipes_back(site, open_page):
    page = open_page(link(site, new_lobby(site), 0), phone=True)
    on_felt(page, "Deck: 4 cards").tap()
    page.keyboard.press("3")
    expect_hand(page, "ace of spades", "king of hearts", "7 of diamonds")
    x, y = centre(hand(page).first)
    swipe(page, *([(x + step, y)] for step in range(0, 220, 40)))
    expect_hand(page, "king of hearts", "7 of diamonds", "ace of spades")
    # A hand too long for the screen does scroll, but the swipe must end there.
    for part in ("html", ".hand"):
        expect(page.locator(part)).to_have_css("overscroll-behavior-x", "none")


def test_a_card_that_lands_out_of_view_is_pointed_out(site, open_page):
    lobby = new_lobby(site)
    with friend_at(site, lobby, 1) as friend:
        page = open_page(link(site, lobby, 0), phone=True)
        expect(on_felt(page, "Deck: 1 card")).to_be_in_viewport()
        expect(page.locator(".beyond")).to_have_count(0)
        friend.do("put", thing="decks/deck:seat1:deck", position=[-14, 0.3, 0])
        hint = page.get_by_role("button", name="1 thing out of view to the left")
        hint.tap()
        expect(on_felt(page, "face-down card")).to_be_in_viewport()
        expect(hint).to_have_count(0)


@pytest.mark.parametrize("screen", [NARROW, {"width": 360, "height": 640}])
def test_four_seats_fit_a_small_phone(site, open_page, screen):
    page = open_page("about:blank", phone=True, viewport=screen)
    ready_table(page, site, 4)
    on_felt(page, "Stock").tap()
    expect(page.locator(".beyond")).to_have_count(0)
    felt = page.locator(".window").bounding_box()
    for button in page.locator(":is(.rail, .actions) button").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert not touching(button.bounding_box(), felt)
    assert on_felt(page, "Stock").bounding_box()["width"] >= 28
    assert_fits(page)

    packs = [pack(f"p{seat}", standard(codes=["AS"] * (seat + 2))) for seat in range(4)]
    wide = site.call("POST", "/v1/lobbies", {"version": 1, "layout": "party-4p", "packs": packs})
    page.goto(wide["seats"][2]["url"])
    own = on_felt(page, "Deck: 4 cards")
    expect(own).to_be_in_viewport(ratio=1)
    assert own.bounding_box()["width"] >= 25


def test_a_phone_on_its_side_has_the_hand_beside_the_felt(site, open_page):
    page = open_page(link(site, new_lobby(site), 0), viewport={"width": 740, "height": 360})
    drag(page, on_felt(page, "Deck: 4 cards"), page.get_by_role("region", name="Your hand"))
    expect_hand(page, "ace of spades")
    assert page.locator(".window").bounding_box()["height"] > 240


def test_cards_played_from_the_side_seats_stay_on_their_named_side(site, open_page):
    page = open_page("about:blank")
    lobby = ready_table(page, site, 4)
    with friend_at(site, lobby, 1, "Bob") as friend:
        for seat, towards in ((2, 1), (3, -1)):
            page.evaluate("localStorage.clear()")
            page.goto(link(site, lobby, seat))
            on_felt(page, "Stock").click()
            page.keyboard.press("5")
            for left in range(5, 0, -1):
                expect(hand(page)).to_have_count(left)
                hand(page).last.click()
                page.keyboard.press("p")
            friend.until(lambda state, seat=seat: len(state["cards"]) == 5 * (seat - 1))
            for card in [*friend.state["cards"].values()][-5:]:
                x, _, z = card["position"]
                assert x * towards > max(2.7, abs(z))
        expect(page.locator(".edge.left")).to_have_text("Bob")
        expect(page.locator(".edge.top")).to_have_text("Seat 3")


def test_play_does_one_thing_by_double_click_and_keeps_the_focus_by_key(site, open_page):
    page = open_page(link(site, new_lobby(site), 0), double_taps=True)
    on_felt(page, "Deck: 4 cards").click()
    page.keyboard.press("2")
    expect_hand(page, "ace of spades", "king of hearts")
    hand(page).first.click()
    page.get_by_role("button", name="Play", exact=True).dblclick(delay=50)
    expect_hand(page, "king of hearts")
    on_felt(page, "Deck: 1 card").click()
    page.get_by_role("button", name="Flip").dblclick(delay=50)
    expect(page.get_by_role("button", name="Log")).to_contain_text("You turned Deck over")
    expect(on_felt(page, "Deck: 1 card")).to_have_accessible_name("Deck: 1 card")

    hand(page).first.click()
    page.keyboard.press("p")
    expect(on_felt(page, "king of hearts")).to_be_focused()
    expect(on_felt(page, "ace of spades")).to_be_visible()
    page.keyboard.press("d")
    expect(hand(page)).to_be_focused()


def test_a_pile_dropped_on_a_pile_by_its_number_merges(site, open_page):
    page = open_page(link(site, new_lobby(site), 0))
    drag(page, on_felt(page, "Deck: 1 card").locator(".tally"), on_felt(page, "Deck: 4 cards"))
    expect(on_felt(page, "Deck: 5 cards")).to_be_visible()


def test_an_old_browser_is_told_and_the_table_still_tries(site, open_page):
    page = open_page("about:blank")
    page.add_init_script("""
        for (const name of ["toSorted", "toReversed", "toSpliced"]) delete Array.prototype[name];
        const supports = CSS.supports;
        CSS.supports = (...asked) => !String(asked).includes("color-mix") && supports(...asked);
    """)
    for url in (site.url, link(site, new_lobby(site), 0)):
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("Safari 16.2")
        page.get_by_role("button", name="Try anyway").click()
    on_felt(page, "Deck: 4 cards").click()
    page.keyboard.press("4")
    expect(hand(page).last).to_have_accessible_name("2 of clubs")
    hand(page).last.click()
    act(page, "Sort hand")
    expect_hand(page, "ace of spades", "king of hearts", "2 of clubs", "7 of diamonds")
