"""Steps for the tabletop page's tests, and peers that speak each protocol."""

import json
import re
import time
from contextlib import contextmanager

from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.tabletop.kit import deck, duel, merged, pack, update

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="140" height="100">'
    '<rect width="140" height="100" fill="skyblue"/><text x="10" y="55">A wide picture</text></svg>'
)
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


def ready_table(page, site, seats, decks="One shared deck"):
    """Sets a table of standard cards, and gives its lobby once the page is in the first seat."""
    page.goto(f"{site.url}/play")
    page.get_by_role("button", name=f"{seats} seats").click()
    page.get_by_role("button", name=decks).click()
    page.get_by_role("button", name="Open a table").click()
    expect(company(page).first).to_contain_text("(you)")
    return page.url.split("lobby=")[1].split("&")[0]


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


def company(page):
    return page.get_by_role("list", name="At the table").get_by_role("listitem")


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


def swipe(page, *steps, **when):
    """Each step is a list of where the fingers are."""
    screen = page.context.new_cdp_session(page)
    kinds = ["touchStart"] + ["touchMove"] * (len(steps) - 1) + ["touchEnd"]
    for kind, fingers in zip(kinds, [*steps, []], strict=True):
        points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(fingers)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, **when})


class Friend:
    """Another player, who speaks the page's protocol."""

    def __init__(self, socket):
        self.socket, self.answers = socket, []
        sync = json.loads(socket.recv(WAIT_SECONDS))
        self.id, self.state = sync["you"], sync["value"]

    def do(self, move, **fields):
        """Gives the answer, which must be no refusal."""
        self.socket.send(json.dumps({"type": "move", "n": 1, "value": {"do": move, **fields}}))
        self.until(lambda state: self.answers)
        answer = self.answers.pop()
        assert "refused" not in answer, answer
        return answer

    def faces(self, pile):
        """Top first."""
        cards = self.do("look", thing=f"decks/{pile}")["cards"]
        return [card["faceImageUrl"].removeprefix("gen:std52/") for card in cards]

    def until(self, look):
        """Reads on until `look(state)` gives something, and gives that."""
        deadline = time.monotonic() + WAIT_SECONDS
        while not (found := look(self.state)):
            try:
                message = json.loads(self.socket.recv(deadline - time.monotonic()))
            except TimeoutError:
                raise AssertionError(f"The table stayed as {self.state}") from None
            assert message["type"] == "update", message
            self.answers += message["answers"]
            for name, changes in message["value"].items():
                changed = self.state[name] | changes
                self.state[name] = {id: one for id, one in changed.items() if one is not None}
        return found

    def entity(self, name, part="", /, **fields):
        """Waits for an entity whose id holds `part` to have these fields."""
        return self.until(
            lambda state: [
                {**entity, "id": id}
                for id, entity in state[name].items()
                if part in id and all(entity.get(key) == fields[key] for key in fields)
            ]
        )[0]


class Stock:
    """Makes things by patch, as the stock client does."""

    def __init__(self, socket, id):
        self.socket, self.id, self.state = socket, id, {}
        self.until(lambda state: state)
        self.write({"players": {id: {"id": id, "joinTimestamp": 1}}})

    def write(self, patch):
        self.state = merged(self.state, patch)
        self.socket.send(json.dumps(update(patch)))

    def until(self, look):
        while not (found := look(self.state)):
            message = json.loads(self.socket.recv(WAIT_SECONDS))
            assert message["type"] != "error", message
            self.state = merged(self.state, message["value"])
        return found


def _connect(site, query):
    address = f"{site.url.replace('http', 'ws', 1)}/ws?{query}"
    return connect(address, proxy=None, max_size=None, max_queue=None)


@contextmanager
def stock_client(site, lobby, id="stock1"):
    with _connect(site, f"lobby={lobby}&player={id}") as socket:
        yield Stock(socket, id)


@contextmanager
def friend_at(site, lobby, seat=None, name=None):
    with _connect(site, f"lobby={lobby}&player=friend-{seat}&protocol=moves") as socket:
        friend = Friend(socket)
        if name:
            friend.do("name", name=name)
        if seat is not None:
            friend.do("sit", seat=seat)
        yield friend
