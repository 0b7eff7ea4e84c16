"""What packs and peers put on a tabletop: pictures, text, and JSON of any shape."""

import json
import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.tabletop.kit import BACK, overlay, pack, piece
from tests.web.checks import assert_accessible, assert_fits
from tests.web.play_steps import (
    MARKUP,
    act,
    centre,
    link,
    new_lobby,
    on_felt,
    open_with_pictures,
    ready_table,
    stock_client,
)

CASES = Path(__file__).parents[3] / "shared/tabletop-cases"


def loose(face, x, flip=0, **fields):
    place = {"position": [x, 0.26, 0], "rotation": [flip, 0, 0]}
    return {"faceImageUrl": face, "backImageUrl": BACK, **place, **fields}


def sheet(**fields):
    return "sheet:" + json.dumps({"cols": 4, "rows": 2, "index": 6, **fields})


def test_faces_load_or_get_a_labelled_stand_in(site, open_page):
    lobby = new_lobby(site, pack("realm", scope="table", overlays=[overlay()]))
    faces = [
        "https://art.example/good-owl.png",
        "https://art.example/red_dragon.png?v=2",
        sheet(url="https://art.example/good-sheet.png", name="Fen"),
        sheet(url="https://art.example/torn.png", name="Tor"),
        "javascript:alert(1)",
        "/api/relative",
    ]
    cards = {str(n): loose(face, 2 * n - 4) for n, face in enumerate(faces)}
    cards["hidden"] = loose("https://art.example/good-secret.png", 8, flip=180)
    with stock_client(site, lobby) as stock:
        stock.write({"cards": cards})
        page = open_with_pictures(open_page, site, link(site, lobby, 0))
        expect(page.locator(".picture.loaded")).to_have_count(2)
        expect(page.locator("img")).to_have_count(2)
        labels = ["board", "red dragon", "Tor", "javascript:alert(1)", "relative"]
        expect(page.locator(".stand-in")).to_have_text(labels)
        assert not any("secret" in url for url in page.pictures)

        card, image = (
            one.bounding_box() for one in (on_felt(page, "Fen"), page.locator("img").last)
        )
        cell = (card["x"] - image["x"]) / card["width"], (card["y"] - image["y"]) / card["height"]
        assert cell == pytest.approx((2, 1), abs=0.02)
        on_felt(page, "good owl").click()
        act(page, "Enlarge")
        expect(page.get_by_role("dialog").locator(".loaded img")).to_be_visible()


def test_markup_stays_text(site, open_page):
    states = [{"face": BACK, "name": MARKUP}] * 2
    pieces = [piece("token", MARKUP, states=states, color="red;background:url(/x)")]
    lobby = new_lobby(site, pieces=pieces)
    with stock_client(site, lobby) as stock:
        pile = {"cards": [], "position": [-3, 0, 0], "name": MARKUP}
        stock.write({"decks": {"deck:a:b": pile}, "cards": {"c": loose(sheet(name=MARKUP), 4)}})
        stock.write({"players": {stock.id: {"metadata": {"name": MARKUP}}}})
        page = open_with_pictures(open_page, site, link(site, lobby, 0), phone=True)
        page.get_by_role("button", name="(you)").click()
        page.get_by_label("Your name").fill("<b>Ann</b>")
        page.keyboard.press("Enter")
        on_felt(page, "onerror").last.tap()
        for part in (".company", ".slot >> nth=-1", ".stand-in", ".is-token .caption", ".subject"):
            expect(page.locator(part)).to_contain_text(MARKUP)
        expect(page.locator(".company")).to_contain_text("<b>Ann</b>")
        expect(page.locator("img, b:has-text('bold'), b:has-text('Ann')")).to_have_count(0)
        assert_fits(page)


def test_no_json_breaks_the_page(site, open_page):
    chance = random.Random(6)
    vnode = {"type": "script", "props": {"children": "alert(1)"}}
    odd = [True, -1, 0, 1e-300, 1e308, "", "constructor", "sheet:null", "gen:std52/x", {}, vnode]
    odd += [[], [None, vnode, "a"], [1e308] * 3, {"__proto__": {"polluted": 1}}]
    held = {"id": "c", "faceImageUrl": BACK, "backImageUrl": BACK, "handOrder": 1}
    place = {"position": [0, 0, 0], "rotation": [0, 0, 0]}
    figures = dict.fromkeys(("radius", "value", "maxValue", "sides", "state", "rollSeq"), 1)
    extras = {"name": "n", "color": "red", "imageUrl": BACK, "states": [held], "contents": [held]}
    grid = {"kind": "grid", "position": [0, 0], "pitch": 0.5, "cols": 10**15, "rows": 10**15}
    kinds = ("token", "pawn", "counter", "die", "bag", "model")
    sound = {
        "cards": [held | place],
        "decks": [{"cards": [held, held], "isFaceUp": True, "deckBackImageUrl": BACK} | place],
        "pieces": [{"kind": kind} | place | figures | extras for kind in kinds],
        "overlays": [{"imageUrl": "a", "scale": 1, "ratio": 1} | place],
        "snapPoints": [grid | {"y": 1, "rotation": 0, "radius": 1, "yawStep": 90}],
        "players": [
            {"joinTimestamp": 1, "seat": 1, "tray": {"c": held}, "metadata": {"name": "n"}}
        ],
    }

    def spoiled(value):
        if chance.random() < 0.2:
            return chance.choice(odd)
        if isinstance(value, list):
            return [*map(spoiled, value)]
        return {key: spoiled(value[key]) for key in value} if isinstance(value, dict) else value

    def entities(name):
        ids = ["__proto__", "constructor", *(f"x:seat0:{n}" for n in range(30))]
        made = {id: spoiled(chance.choice(sound[name])) for id in ids}
        return {id: one for id, one in made.items() if name != "players" or isinstance(one, dict)}

    lobby = new_lobby(site)
    with stock_client(site, lobby) as stock:
        stock.write({"__proto__": {"polluted": 1}, **{name: entities(name) for name in sound}})
        stock.write({"snapPoints": {"long": {"position": [0] * 200_000}, "huge": grid}})
        page = open_with_pictures(open_page, site, link(site, lobby, 0))
        expect(on_felt(page, "Deck: 4 cards")).to_be_attached()
        # Every key on every thing, from inside the page: a round trip for each would take long.
        page.evaluate("""async () => {
            for (const thing of document.querySelectorAll(".thing")) {
                thing.click();
                for (const key of ["ArrowUp", "t", "r", "]", "f", "d", "a", "p", "s"]) {
                    dispatchEvent(new KeyboardEvent("keydown", { key }));
                }
                await null;
            }
        }""")
        stock.write({"pieces": {"last": {"kind": "die", "name": "Still here", **place}}})
        expect(on_felt(page, "Still here")).to_be_attached()
        assert page.evaluate("({}).polluted") is None
        expect(page.locator("#app script")).to_have_count(0)


def test_a_move_redraws_only_what_moved(site, open_page):
    lobby = new_lobby(site)
    with stock_client(site, lobby) as stock:
        stock.write({"cards": {str(n): loose("gen:std52/2S", n / 20) for n in range(500)}})
        page = open_page(link(site, lobby))
        expect(page.locator(".is-card")).to_have_count(500)
        page.evaluate("""async () => {
            const { options } = await import("/app/vendor/preact.js");
            window.drawn = 0;
            options.diffed = (node) => void (window.drawn += node.type === "svg");
        }""")
        stock.write({"cards": {"ace": loose("gen:std52/AH", 1)}})
        expect(page.locator(".card.hearts")).to_have_count(1)
        assert 0 < page.evaluate("window.drawn") < 20


@pytest.mark.skipif(not CASES.exists(), reason="The reference cases are not here.")
def test_the_reference_tables_show_everything_within_view(site, open_page):
    page = open_with_pictures(open_page, site, "about:blank")
    for case in sorted(CASES.glob("*.request.json")):
        state = json.loads(case.with_name(case.name.replace("request", "state")).read_text())
        page.goto(site.call("POST", "/v1/lobbies", json.loads(case.read_text()))["seats"][1]["url"])
        things = page.locator(".window .thing")
        expect(things).to_have_count(len(state["decks"]) + len(state["pieces"]))
        expect(page.locator(".overlay")).to_have_count(len(state["overlays"]))
        expect(page.locator(".snap")).to_have_count(len(state["snapPoints"]))
        assert things.evaluate_all(
            """all => all.map(one => one.getBoundingClientRect()).every(({ x, y, width, height }) =>
                document.elementFromPoint(x + width / 2, y + height / 2)?.closest(".thing"))"""
        ), case.name


def test_a_ready_table_is_seen_from_each_seats_own_side(site, open_page):
    page = open_page(f"{site.url}/play")
    assert_accessible(page)
    lobby = ready_table(page, site, 4, "A deck each")
    for seat in (2, 3):
        page.evaluate("localStorage.clear()")
        page.goto(link(site, lobby, seat))
        expect(page.get_by_role("button", name=f"Seat {seat + 1} (you)")).to_be_visible()
        rows = [centre(one)[1] for one in on_felt(page, "Deck: 52 cards").all()]
        assert rows[seat] == max(rows)

    bodies = page.evaluate("""async () => {
        const { readyTable } = await import("/app/play/ready-table.js");
        return [1, 2, 3, 4].flatMap((seats) => [true, false].map((one) => readyTable(seats, one)));
    }""")
    reports = [site.call("POST", "/v1/lobbies/validate", body)["seats"] for body in bodies]
    cards = [sum(pile["cards"] for seat in seats for pile in seat["decks"]) for seats in reports]
    assert cards == [52, 52, 52, 104, 52, 156, 52, 208]
