"""The tabletop page on a bad network: moves show at once, and the server has the last word."""

import os

from playwright.sync_api import expect

from tests.tabletop.kit import piece
from tests.web.play_proxy import Proxy
from tests.web.play_steps import (
    act,
    company,
    expect_hand,
    friend_at,
    hand,
    link,
    new_lobby,
    on_felt,
    ready_table,
)

# For a long run: TABLESIDE_PLAY_STEPS=1000 pytest tests/web/test_play_delays.py
STEPS_OF_PLAY = int(os.environ.get("TABLESIDE_PLAY_STEPS", "45"))
STOCK, DISCARDS = "deck:seat0:stock", "deck:seat0:discards"

# Runs in the page, so that both players are busy at once. It has only a mouse and a keyboard.
PLAY_WILDLY = """([seed, count]) => {
    const chance = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const pile = (name) => document.querySelector(`.window [aria-label^=${name}]`);
    const point = (type, element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const at = { clientX: x + Math.min(width / 2, 10), clientY: y + height / 2 };
        if (!element.closest(".hand")) at.clientX = x + width / 2;
        element.dispatchEvent(new PointerEvent(type, { ...at, bubbles: true, isPrimary: true }));
    };
    const drag = (from, onto) => {
        if (!from) return;
        point("pointerdown", from);
        for (const type of ["pointermove", "pointerup"]) point(type, onto);
    };
    const press = (name, key) => {
        for (const type of ["pointerdown", "pointercancel"]) point(type, pile(name));
        dispatchEvent(new KeyboardEvent("keydown", { key }));
    };
    const held = () => [...document.querySelectorAll(".hand .thing")].at(chance() < 0.5 ? 0 : -1);
    const steps = [
        () => press("Stock", "d"),
        () => press("Stock", "2"),
        () => press("Discards", "d"),
        () => press("Stock", "s"),
        () => drag(held(), pile("Discards")),
        () => drag(held(), pile("Discards")),
        () => drag(held(), pile("Stock")),
        () => drag(held(), pile("Stock")),
        () => drag(pile("Discards"), pile("Stock")),
    ];
    window.played = (async () => {
        for (let made = 0; made < count; made++) {
            steps[Math.floor(chance() * steps.length)]();
            await new Promise((resolve) => setTimeout(resolve, 30 + 70 * chance()));
        }
    })();
}"""


def labels(things):
    return things.evaluate_all("all => all.map(one => one.ariaLabel)")


def test_two_pages_that_play_at_once_end_with_52_cards_and_the_same_table(site, open_page):
    ann, bob = open_page("about:blank"), open_page("about:blank")
    with Proxy(site, 0) as proxy:
        lobby = ready_table(ann, proxy, 2)
        with friend_at(site, lobby) as onlooker:
            bob.goto(link(proxy, lobby, 1))
            expect(company(ann).nth(1)).to_have_text("Seat 2")
            proxy.delay = 0.1
            for seed, page in enumerate((ann, bob), 7_000):
                page.evaluate(PLAY_WILDLY, [seed, STEPS_OF_PLAY])
            # A roll is answered after all earlier moves, and tells the other page that it was.
            for index, page in enumerate((ann, bob)):
                page.evaluate("window.played")
                on_felt(page, "d6").nth(index).dblclick()
            for page in (ann, bob):
                page.get_by_role("button", name="Log").click()
                expect(page.get_by_role("dialog").get_by_text("rolled")).to_have_count(2)
                page.keyboard.press("Escape")
            onlooker.until(lambda state: str(state["log"]).count("rolled") == 2)
            deeds = {(entry["who"], entry["did"]) for entry in onlooker.state["log"].values()}
        assert sum(did in ("drew", "shuffled") for _, did in deeds) == 4

        tables = [sorted(labels(page.locator(".window .thing"))) for page in (ann, bob)]
        assert tables[0] == tables[1]
        held = [labels(hand(page)) for page in (ann, bob)]
        assert [len(cards) for cards in held] == [
            onlooker.entity("players", seat=seat)["held"] for seat in (0, 1)
        ]
        cards = held[0] + held[1]
        for pile in (STOCK, DISCARDS):
            if size := onlooker.state["decks"][pile]["count"]:
                on_felt(ann, f"{pile.split(':')[-1]}: {size} card").click()
                act(ann, "Search")
                expect(ann.locator(".spread .thing")).to_have_count(size)
                cards += labels(ann.locator(".spread .thing"))
                ann.keyboard.press("Escape")
        assert len(cards) == len(set(cards)) == 52
        assert all(" of " in card for card in cards)
        ann.close()
        bob.close()


def test_moves_show_at_once_and_follow_a_card_that_has_no_id_yet(site, open_page):
    lobby = new_lobby(site, pieces=[piece("counter", "Life")])
    with Proxy(site, 0) as proxy, friend_at(site, lobby, 1) as friend:
        page = open_page(link(proxy, lobby, 0))
        friend.entity("players", "Player", seat=0)
        with proxy.stalled():
            on_felt(page, "Deck: 4 cards").dblclick()
            expect_hand(page, "card")
            hand(page).click()
            for key in "ft":
                page.keyboard.press(key)
            on_felt(page, "Life").click()
            page.keyboard.press("[")
            expect(on_felt(page, "Life: 19")).to_be_visible()
            on_felt(page, "face-down card").click()
            friend.do("draw", thing="decks/deck:seat0:deck")
            friend.do("count", thing="pieces/piece:seat0:life-0", by=-1)
        expect(on_felt(page, "Life: 18")).to_be_visible()
        act(page, "Flip")
        friend.entity("cards", faceImageUrl="gen:std52/KH", rotation=[0, 0, 90])
        expect(on_felt(page, "Deck: 2 cards")).to_be_visible()
        expect(page.locator(".toasts")).to_be_empty()
        page.close()


def test_a_move_that_comes_too_late_is_taken_back_with_a_reason(site, open_page):
    lobby = new_lobby(site)
    with Proxy(site, 0) as proxy, friend_at(site, lobby, 1) as friend:
        page = open_page(link(proxy, lobby, 0))
        friend.entity("players", "Player", seat=0)
        with proxy.stalled():
            on_felt(page, "Deck: 1 card").dblclick()
            expect(hand(page)).to_have_count(1)
            friend.do("draw", thing="decks/deck:seat1:deck")
        expect(page.locator(".toasts")).to_contain_text("nothing left")
        expect_hand(page)
        page.close()


def test_a_silent_network_is_noticed_and_the_table_put_right(site, open_page):
    page = open_page("about:blank")
    sockets = []
    page.route_web_socket("**/ws?*", lambda end: sockets.append((end, end.connect_to_server())))
    page.clock.install()
    page.goto(link(site, new_lobby(site)))
    expect(page.get_by_text("You have no seat yet.")).to_be_visible()
    for end in sockets[0]:
        end.on_message(lambda text: None)
    on_felt(page, "Deck: 4 cards").dblclick()
    page.clock.run_for(4_000)
    expect(page.get_by_text("Waiting for the server…")).to_be_visible()
    expect_hand(page, "card")
    page.clock.run_for(17_000)
    expect(page.get_by_text("The connection dropped.")).to_be_visible()
    expect(page.locator(".reconnecting")).to_have_count(0)
    expect(on_felt(page, "Deck: 4 cards")).to_be_visible()
    expect_hand(page)
