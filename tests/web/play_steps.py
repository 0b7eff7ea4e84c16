"""Steps for the tabletop page's tests, and a peer that speaks as the stock client does."""

import json
import re
import time
from contextlib import contextmanager

from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.tabletop.kit import claim_patches, deck, duel, merged, pack, update

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>'
WAIT_SECONDS = 30
MARKUP = "<img src=x onerror=alert(1)><b>bold"
NARROW = {"width": 320, "height": 568}


def standard(slot="deck", codes=("AS", "KH", "7D", "2C")):
    return deck(slot, "", cards=[{"code": code, "face": f"gen:std52/{code}"} for code in codes])


def new_lobby(site, *more, pieces=(), **fields):
    """Seat 0 has a deck and a discard pile, and seat 1 a deck of one card."""
    red = pack("red", standard(), standard("discard", ()), pieces=[*pieces])
    placements = [{"kind": "piece", "pack": "red", "piece": n} for n in range(len(pieces))]
    body = duel(*more, red=red, placements=placements, **fields)
    body["packs"][1] = pack("blue", standard(codes=["QC"]))
    return site.call("POST", "/v1/lobbies", body)["lobby"]


def link(site, lobby, seat=None):
    return f"{site.url}/play?lobby={lobby}" + ("" if seat is None else f"&seat={seat}")


def open_with_pictures(open_page, site, url, **options):
    """No request leaves the browser. `page.pictures` lists them; only "good" ones are images."""
    page = open_page("about:blank", **options)
    page.pictures = []

    def answer(route):
        page.pictures.append(route.request.url)
        body = PICTURE if "good" in route.request.url else "no picture"
        route.fulfill(body=body, content_type="image/svg+xml")

    page.context.route(re.compile(f"^(?!{re.escape(site.url)}/)"), answer)
    page.goto(url)
    return page


def on_felt(page, name):
    return page.get_by_role("region", name="Table").get_by_role("button", name=name)


def hand(page):
    return page.get_by_role("region", name="Your hand").get_by_role("button")


def expect_hand(page, *names):
    expect(hand(page)).to_have_count(len(names))
    for index, name in enumerate(names):
        expect(hand(page).nth(index)).to_have_accessible_name(name)


def act(page, name):
    page.get_by_role("group", name="Actions").get_by_role("button", name=name, exact=True).click()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def spot(page, x, z):
    """Where a place on the felt is on seat 0's screen."""
    cloth = page.locator(".cloth")
    scale = cloth.bounding_box()["width"] / 63
    across, down = centre(cloth)
    return across + x * scale, down + z * scale


def drag(page, source, target):
    """Each end is an element or a point on the screen."""
    start, end = (one if isinstance(one, tuple) else centre(one) for one in (source, target))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


class Stock:
    def __init__(self, socket, id):
        self.socket, self.id = socket, id
        self.state, self.heard = {}, []
        self.until(lambda state: state)
        socket.send(json.dumps({"type": "connect"}))
        self.write({"players": {id: {"id": id, "joinTimestamp": 1}}})

    def write(self, patch):
        self.state = merged(self.state, patch)
        self.socket.send(json.dumps(update(patch)))

    def claim(self, seat):
        for patch in claim_patches(self.state, seat, self.id):
            self.write(patch)

    def until(self, look):
        """Reads on until `look(state)` gives something, and gives that."""
        deadline = time.monotonic() + WAIT_SECONDS
        while not (found := look(self.state)):
            try:
                message = json.loads(self.socket.recv(deadline - time.monotonic()))
            except TimeoutError:
                raise AssertionError(f"The table stayed as {self.state}") from None
            assert message["type"] != "error", message
            self.heard.append(message)
            self.state = merged(self.state, message["value"])
        return found

    def seated(self, seat):
        """The id of whoever takes a seat."""
        return self.until(
            lambda state: [
                id
                for id, row in state["players"].items()
                if row.get("seat") == seat and id != f"seat{seat}"
            ]
        )[0]

    def entity(self, name, part, /, **fields):
        """Waits for an entity whose id holds `part` to have these fields."""
        return self.until(
            lambda state: [
                entity
                for id, entity in state.get(name, {}).items()
                if part in id and all(entity.get(key) == fields[key] for key in fields)
            ]
        )[0]


@contextmanager
def stock_client(site, lobby, id="stock1"):
    address = f"{site.url.replace('http', 'ws', 1)}/ws?lobby={lobby}&player={id}"
    with connect(address, proxy=None, max_size=None, max_queue=None) as socket:
        yield Stock(socket, id)
