"""Moving things on the tabletop page, as other players see it."""

import math
import re
import time

from playwright.sync_api import expect
from pytest import approx

from tests.tabletop.kit import piece
from tests.web.checks import assert_accessible, assert_fits
from tests.web.play_steps import (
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
    spot,
    stock_client,
    swipe,
)


def at(x, y, z):
    return approx([x, y, z], abs=0.05)


def test_two_browsers_share_a_table_and_keep_their_hands(site, open_page):
    ann = open_page(link(site, new_lobby(site), 0))
    ann.get_by_role("button", name="Invite", exact=True).click()
    invitation = ann.get_by_role("textbox", name="Seat 2").input_value()
    ann.keyboard.press("Escape")
    bob = open_page(invitation, phone=True, dark=True)
    expect(ann.get_by_role("list", name="At the table")).not_to_contain_text("free")

    on_felt(ann, "Deck: 4 cards").dblclick()
    drag(ann, on_felt(ann, "Deck: 3 cards"), (100, 740))
    expect_hand(ann, "king of hearts", "ace of spades")
    expect(bob.get_by_role("img", name="holds 2 cards")).to_be_visible()
    assert not re.search("spades|hearts|(deck-|std52/)(AS|KH)", bob.content())

    ann.keyboard.down("Shift")
    drag(ann, hand(ann).last, spot(ann, 1, 2))
    ann.keyboard.up("Shift")
    on_felt(bob, "face-down card").tap()
    assert not re.search("spades|(deck-|std52/)AS", bob.content())
    act(bob, "Flip")
    ace = on_felt(ann, "ace of spades")
    assert centre(ace) == approx(spot(ann, 1, 2), abs=2)
    for page, own in ((ann, "Deck: 2 cards"), (bob, "Deck: 1 card")):
        assert centre(on_felt(page, own))[1] > centre(page.locator(".cloth"))[1]
        assert_accessible(page)
        assert_fits(page)

    act(bob, "To hand")
    expect_hand(bob, "ace of spades")
    expect(ace).to_have_count(0)
    on_felt(bob, "Deck: 2 cards").tap()
    act(bob, "Deal")
    expect_hand(ann, "king of hearts", "7 of diamonds")
    expect_hand(bob, "ace of spades", "2 of clubs")


def test_cards_and_piles_go_where_they_are_put(site, open_page):
    lobby, own, discards = new_lobby(site), "deck:seat0:deck", "deck:seat0:discard"
    with friend_at(site, lobby, 1) as friend:
        page = open_page(link(site, lobby, 0))

        drag(page, on_felt(page, "Deck: 4 cards"), spot(page, 0, 0))
        friend.entity("cards", faceUp=False, position=at(0, 0.26, 0))
        act(page, "Flip")
        act(page, "Turn")
        friend.entity("cards", faceImageUrl="gen:std52/AS", rotation=[0, 0, 90])

        drag(page, on_felt(page, "ace of spades"), on_felt(page, "Discard"))
        drag(page, on_felt(page, "Deck: 3 cards"), on_felt(page, "Discard"))
        friend.entity("decks", discards, count=2)
        assert (friend.faces(discards), friend.state["cards"]) == (["KH", "AS"], {})

        drag(page, *(on_felt(page, name).locator(".tally") for name in ("Discard", "Deck: 2")))
        friend.entity("decks", discards, count=0, position=at(11, 0.4, 4.5))
        assert friend.faces(own) == ["KH", "AS", "7D", "2C"]
        act(page, "Flip")
        act(page, "Turn")
        friend.entity("decks", own, isFaceUp=True, rotation=approx([0, 1.5 * math.pi, 0]))

        for x in (0, 0.1):
            drag(page, on_felt(page, re.compile("Deck.*on top")), spot(page, x, 0))
        pile = friend.entity("decks", packOrigin=None, isFaceUp=True)["id"]
        assert friend.faces(pile) == ["7D", "2C"]
        for x in (3, 3.8):
            drag(page, on_felt(page, re.compile("Pile.*on top")), spot(page, x, 0))
        two, seven = (friend.entity("cards", faceImageUrl=f"gen:std52/{c}") for c in ("2C", "7D"))
        assert two["position"][1] > seven["position"][1]
        assert pile not in friend.state["decks"]
        act(page, "Stack")
        assert friend.faces(friend.entity("decks", packOrigin=None)["id"]) == ["2C", "7D"]


def test_looking_through_a_pile_is_announced_and_logged(site, open_page):
    lobby = new_lobby(site)
    with friend_at(site, lobby, 1, "Bob") as friend:
        page = open_page(link(site, lobby, 0))
        on_felt(page, "Deck: 4 cards").click()
        act(page, "Search")
        choices = page.get_by_role("dialog").locator(".thing")
        choices.nth(2).click()
        expect(choices).to_have_count(3)
        assert_accessible(page)
        friend.entity("log", did="picked")
        friend.do("shuffle", thing="decks/deck:seat0:deck")
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect_hand(page, "7 of diamonds")

        friend.faces("deck:seat0:deck")
        expect(page.locator(".toasts")).to_have_text("Bob looked through Deck")
        page.get_by_role("button", name="Log").click()
        expect(page.get_by_role("dialog").locator("li span")).to_have_text(
            [
                "Bob looked through Deck",
                "Bob shuffled Deck",
                "You picked 1 card out of Deck",
                "You looked through Deck",
                "You took seat 1",
                "Bob took seat 2",
            ]
        )


def test_dealing_again_gathers_every_card_first(site, open_page):
    lobby = new_lobby(site)
    with friend_at(site, lobby, 1) as friend:
        friend.do("draw", thing="decks/deck:seat0:deck", count=3)
        friend.do("put", thing="decks/deck:seat0:deck", position=[6, 0.3, 2])
        page = open_page(link(site, lobby, 0), phone=True)
        on_felt(page, "Deck: empty").tap()
        act(page, "More")
        page.get_by_role("button", name="Deal again").click()
        page.get_by_label("Cards for each player").fill("1")
        page.get_by_role("button", name="Gather, shuffle and deal").click()
        expect(on_felt(page, "Deck: 2 cards")).to_be_visible()
        expect(hand(page)).to_have_count(1)
        expect(on_felt(page, "face-down card")).to_have_count(0)
        friend.entity("players", friend.id, held=1)


def test_the_page_and_a_stock_client_see_each_others_moves(site, open_page):
    lobby = new_lobby(site)
    with stock_client(site, lobby) as stock:
        page = open_page(link(site, lobby, 0))
        on_felt(page, "Deck: 4 cards").dblclick()
        hand(page).dblclick()
        ((id, card),) = stock.until(lambda state: state.get("cards")).items()
        assert card["faceImageUrl"] == "gen:std52/AS"
        stock.write({"cards": {id: {"rotation": [180, 0, 0]}}})
        expect(on_felt(page, "face-down card")).to_be_visible()


def test_each_kind_of_piece_and_snap_point(site, open_page):
    faces = [{"face": f"https://art.example/good-{n}.png", "name": n} for n in ("Open", "Shut")]
    loot = [
        {"kind": "counter", "name": "Wound", "maxValue": 3},
        {"kind": "card", "code": "map", "face": "gen:std52/7H"},
    ]
    pieces = [
        piece("token", "Gate", (-6, 4), states=faces, snap=False),
        piece("pawn", "Scout", (-4, 4)),
        piece("counter", "Life", (-2, 4), maxValue=12),
        piece("die", "Fate", (0, 4), sides=20),
        piece("bag", "Loot", (3, 4), contents=loot, drawMode="fifo"),
        piece("model", "Hall", (-6, -3), model="model:kit/hall"),
    ]
    grid = {"kind": "grid", "position": [0, -1], "pitch": 2, "cols": 3, "rows": 2, "rotation": 90}
    ledge = {"position": [6, 0], "y": 2, "rotation": 30}
    lobby = new_lobby(site, pieces=pieces, snapPoints=[grid, ledge])
    with friend_at(site, lobby) as friend:
        page = open_with_pictures(open_page, site, link(site, lobby, 0))

        on_felt(page, "Gate: Open").dblclick()
        expect(on_felt(page, "Gate: Shut").locator("img")).to_have_attribute(
            "src", faces[1]["face"]
        )
        friend.entity("pieces", "gate", state=1)
        on_felt(page, "Life: 12").click()
        less = "\N{MINUS SIGN}10"
        for step, value in ((less, 2), ("+1", 3), ("+10", 12)):
            act(page, step)
            friend.entity("pieces", "life", value=value)
        on_felt(page, "Fate").click()
        rolls = set()
        for number in range(1, 13):
            page.keyboard.press("r")
            rolls.add(friend.entity("pieces", "fate", rollSeq=number)["value"])
        assert len(rolls) > 1
        assert rolls <= set(range(1, 21))

        drag(page, on_felt(page, "Scout"), spot(page, 1.6, 1.4))
        friend.entity("pieces", "scout", position=at(1, 0.335, 1))
        drag(page, on_felt(page, "Hall"), spot(page, 6.5, 0.3))
        friend.entity("pieces", "hall", position=at(6, 2.08, 0), rotation=[0, 30, 0])
        drag(page, on_felt(page, "Gate"), spot(page, -1.5, -2.5))
        friend.entity("pieces", "gate", position=at(-1.5, 0.335, -2.5))
        assert_accessible(page)

        on_felt(page, "Loot: 2 items").click()
        act(page, "Take one")
        assert friend.entity("pieces", name="Wound")["value"] == 3
        act(page, "Take one")
        expect_hand(page, "7 of hearts")
        drag(page, on_felt(page, "Scout"), on_felt(page, "Loot: 0 items"))
        friend.entity("pieces", "loot", count=1)
        expect(on_felt(page, "Scout")).to_have_count(0)


def test_the_keyboard_alone_is_enough(site, open_page):
    lobby = new_lobby(site)
    with friend_at(site, lobby) as friend:
        page = open_page(link(site, lobby, 0))
        expect(on_felt(page, "Deck: 4 cards")).to_be_visible()
        page.get_by_role("button", name="Invite", exact=True).focus()
        for key in ("Tab", "Enter", "3"):
            page.keyboard.press(key)
        expect_hand(page, "ace of spades", "king of hearts", "7 of diamonds", "2 of clubs")
        for key in ["Tab"] * 13 + ["s"]:
            page.keyboard.press(key)
        expect_hand(page, "ace of spades", "king of hearts", "2 of clubs", "7 of diamonds")
        page.keyboard.press("p")
        x, _, z = friend.entity("cards")["position"]
        for key in ("ArrowRight", "Shift+ArrowUp", "Enter"):
            page.keyboard.press(key)
        friend.entity("cards", position=at(x + 0.5, 0.26, z - 2), faceUp=False)
        friend.entity("players", seat=0, held=3)


def test_fingers_drag_pan_and_pinch_and_a_wheel_zooms(site, open_page):
    page = open_page(link(site, new_lobby(site), 0), phone=True)
    pile = on_felt(page, "Deck: 1 card")
    swipe(page, [centre(on_felt(page, "Deck: 4 cards"))], [(200, 700)], [(200, 790)])
    expect_hand(page, "ace of spades")
    x, y = centre(hand(page))
    swipe(page, [(x, y)], [(x, y - 60)], [(100, 400)])
    assert centre(on_felt(page, "ace of spades")) == approx((100, 400), abs=2)

    own, now = centre(on_felt(page, "Deck: 3 cards")), time.time()
    for delay in (0, 0.1):
        swipe(page, [own], timestamp=now + delay)
    expect_hand(page, "king of hearts")

    x, y = centre(pile)
    swipe(page, [(60, 150)], [(40, 170)], [(30, 200)])
    assert centre(pile) == approx((x - 30, y + 50), abs=2)
    width = pile.bounding_box()["width"]
    swipe(page, [(150, 130), (210, 130)], [(135, 130), (225, 130)], [(120, 130), (240, 130)])
    assert pile.bounding_box()["width"] == approx(2 * width, abs=1)

    x, y = centre(pile)
    page.mouse.move(x, y)
    page.mouse.wheel(0, 400)
    page.wait_for_function(
        "([pile, most]) => pile.getBoundingClientRect().width < most",
        arg=[pile.element_handle(), 1.5 * width],
    )
    assert centre(pile) == approx((x, y), abs=2)
