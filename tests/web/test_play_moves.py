"""Moving things on the tabletop page, as another browser and a stock client see it."""

import math
import re
import time

from playwright.sync_api import expect
from pytest import approx

from tests.tabletop.kit import BACK, piece
from tests.web.checks import assert_accessible, assert_fits
from tests.web.play_steps import (
    act,
    centre,
    drag,
    expect_hand,
    hand,
    link,
    new_lobby,
    on_felt,
    open_with_pictures,
    spot,
    stock_client,
)


def at(x, y, z):
    return approx([x, y, z], abs=0.05)


def codes(pile):
    return [card["id"].split("-")[-1] for card in pile["cards"]]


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


def test_cards_and_piles_take_the_stock_clients_shapes(site, open_page):
    lobby = new_lobby(site)
    with stock_client(site, lobby) as stock:
        page = open_page(link(site, lobby, 0))
        me = stock.seated(0)

        drag(page, on_felt(page, "Deck: 4 cards"), spot(page, 0, 0))
        assert stock.entity("cards", "AS") == {
            "id": "card:seat0:deck-AS",
            "faceImageUrl": "gen:std52/AS",
            "backImageUrl": BACK,
            "position": at(0, 0.26, 0),
            "rotation": [180, 0, 0],
        }
        assert codes(stock.entity("decks", f"{me}:deck")) == ["2C", "7D", "KH"]
        act(page, "Flip")
        act(page, "Turn")
        stock.entity("cards", "AS", rotation=[0, 0, 90])

        drag(page, on_felt(page, "ace of spades"), on_felt(page, "Discard"))
        drag(page, on_felt(page, "Deck: 3 cards"), on_felt(page, "Discard"))
        stock.until(lambda state: codes(state["decks"][f"deck:{me}:discard"]) == ["KH", "AS"])
        assert stock.state["cards"] == {}

        drag(page, *(on_felt(page, name).locator(".tally") for name in ("Discard", "Deck: 2")))
        emptied = stock.entity("decks", "discard", cards=[])
        assert emptied["position"] == at(11, 0.4, 4.5)
        assert codes(stock.entity("decks", f"{me}:deck")) == ["2C", "7D", "AS", "KH"]
        act(page, "Flip")
        act(page, "Turn")
        stock.entity("decks", f"{me}:deck", isFaceUp=True, rotation=approx([0, 1.5 * math.pi, 0]))

        for x in (0, 0.1):
            drag(page, on_felt(page, re.compile("Deck.*on top")), spot(page, x, 0))
        assert codes(stock.entity("decks", "pile", isFaceUp=True)) == ["7D", "2C"]
        for x in (3, 3.8):
            drag(page, on_felt(page, "Pile"), spot(page, x, 0))
        assert (
            stock.entity("cards", "2C")["position"][1] > stock.entity("cards", "7D")["position"][1]
        )
        assert not any("pile" in id for id in stock.state["decks"])
        act(page, "Stack")
        assert codes(stock.entity("decks", "pile")) == ["2C", "7D"]

        act(page, "Search")
        page.get_by_role("dialog").get_by_role("button", name="7 of diamonds").click()
        tray = stock.until(lambda state: state["players"][me]["tray"])
        assert [*tray] == [tray["card:seat0:deck-7D"]["id"]]
        assert_accessible(page)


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
    with stock_client(site, lobby) as stock:
        page = open_with_pictures(open_page, site, link(site, lobby, 0))

        on_felt(page, "Gate: Open").dblclick()
        expect(on_felt(page, "Gate: Shut").locator("img")).to_have_attribute(
            "src", faces[1]["face"]
        )
        stock.entity("pieces", "gate", state=1)
        on_felt(page, "Life: 12").click()
        less = "\N{MINUS SIGN}10"
        for step, value in ((less, 2), (less, 0), ("+1", 1), ("+10", 11), ("+10", 12)):
            act(page, step)
            stock.entity("pieces", "life", value=value)
        on_felt(page, "Fate").click()
        rolls = set()
        for number in range(1, 13):
            page.keyboard.press("r")
            rolls.add(stock.entity("pieces", "fate", rollSeq=number)["value"])
        assert len(rolls) > 1
        assert rolls <= set(range(1, 21))

        drag(page, on_felt(page, "Scout"), spot(page, 1.6, 1.4))
        stock.entity("pieces", "scout", position=at(1, 0.335, 1))
        drag(page, on_felt(page, "Hall"), spot(page, 6.5, 0.3))
        stock.entity("pieces", "hall", position=at(6, 2.08, 0), rotation=[0, 30, 0])
        drag(page, on_felt(page, "Gate"), spot(page, -1.5, -2.5))
        stock.entity("pieces", "gate", position=at(-1.5, 0.335, -2.5))
        assert_accessible(page)

        on_felt(page, "Loot: 2 items").click()
        act(page, "Take one")
        assert stock.entity("pieces", "counter-", name="Wound")["value"] == 3
        act(page, "Take one")
        expect_hand(page, "7 of hearts")
        drag(page, on_felt(page, "Scout"), on_felt(page, "Loot: 0 items"))
        stock.entity("pieces", "loot", contents=[{"kind": "pawn", "name": "Scout", "radius": 0.3}])
        expect(on_felt(page, "Scout")).to_have_count(0)


def test_the_keyboard_alone_is_enough(site, open_page):
    lobby = new_lobby(site)
    with stock_client(site, lobby) as stock:
        page = open_page(link(site, lobby, 0))
        me = stock.seated(0)
        page.get_by_role("button", name="Invite", exact=True).focus()
        for key in ("Tab", "Tab", "Enter", "3"):
            page.keyboard.press(key)
        expect_hand(page, "ace of spades", "king of hearts", "7 of diamonds", "2 of clubs")
        for key in ["Tab"] * 7 + ["s"]:
            page.keyboard.press(key)
        expect_hand(page, "ace of spades", "king of hearts", "2 of clubs", "7 of diamonds")
        page.keyboard.press("p")
        x, _, z = stock.entity("cards", "AS")["position"]
        for key in ("ArrowRight", "Shift+ArrowUp", "Enter"):
            page.keyboard.press(key)
        stock.entity("cards", "AS", position=at(x + 0.5, 0.26, z - 2), rotation=[180, 0, 0])
        assert len(stock.state["players"][me]["tray"]) == 3


def test_fingers_drag_pan_and_pinch_and_a_wheel_zooms(site, open_page):
    page = open_page(link(site, new_lobby(site), 0), phone=True)
    screen = page.context.new_cdp_session(page)

    def swipe(*steps, **when):
        kinds = ["touchStart"] + ["touchMove"] * (len(steps) - 1) + ["touchEnd"]
        for kind, fingers in zip(kinds, [*steps, []], strict=True):
            points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(fingers)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, **when})

    pile = on_felt(page, "Deck: 1 card")
    swipe([centre(on_felt(page, "Deck: 4 cards"))], [(200, 700)], [(200, 790)])
    expect_hand(page, "ace of spades")
    x, y = centre(hand(page))
    swipe([(x, y)], [(x, y - 60)], [(100, 400)])
    assert centre(on_felt(page, "ace of spades")) == approx((100, 400), abs=2)

    own, now = centre(on_felt(page, "Deck: 3 cards")), time.time()
    for delay in (0, 0.1):
        swipe([own], timestamp=now + delay)
    expect_hand(page, "king of hearts")

    x, y = centre(pile)
    swipe([(60, 150)], [(40, 170)], [(30, 200)])
    assert centre(pile) == approx((x - 30, y + 50), abs=2)
    width = pile.bounding_box()["width"]
    swipe([(150, 130), (210, 130)], [(135, 130), (225, 130)], [(120, 130), (240, 130)])
    assert pile.bounding_box()["width"] == approx(2 * width, abs=1)

    x, y = centre(pile)
    page.mouse.move(x, y)
    page.mouse.wheel(0, 400)
    page.wait_for_function(
        "([pile, most]) => pile.getBoundingClientRect().width < most",
        arg=[pile.element_handle(), 1.5 * width],
    )
    assert centre(pile) == approx((x, y), abs=2)
