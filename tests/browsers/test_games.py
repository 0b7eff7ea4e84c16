"""A game of Spades, a poker hand and a tabletop, in Firefox and in WebKit."""

from tests.browsers.page import button, field, part
from tests.web.play_steps import friend_at
from tests.web.steps import buy_in, move, state


def create_table(page):
    """Sends the form, and gives the table's id and its host's session."""
    page.fill("Your name", "Ann")
    page.press("Create")
    page.expect(part("dock"))
    table = page.engine.run("return location.href").split("/")[-1]
    return table, page.engine.run("return JSON.parse(localStorage['tableside.session'])")


def test_errors_on_a_page_are_noticed(page):
    page.expect(button("Create a table"))
    page.engine.run("""
        // The second is a module, so it throws when it is run as a plain script.
        for (const src of ["/app/missing.js", "/app/main.js"])
            document.body.append(Object.assign(document.createElement("script"), { src }));
        document.body.setAttribute("style", "color: red");
        console.error("logged");
    """)
    signs = ("missing.js", "style-src", "logged", "SyntaxError")
    noted = "return sessionStorage.errors ?? ''"
    page.until(lambda: all(sign in page.engine.run(noted) for sign in signs), signs)
    assert page.take_errors()


def test_a_game_of_spades_is_played_to_its_end(site, page):
    page.expect(button("Create a table"))
    page.inspect("home")
    page.press("Create a table")
    page.click("//summary[.='More settings']")
    page.fill("Most hands", "1")
    page.inspect("form")
    table, ann = create_table(page)
    page.press("Share a link")
    page.expect("//dialog" + field("Link"))
    page.inspect("share")
    page.press("Close")
    page.press("Fill with bots")
    page.press("Start the game")

    held, playable = part("hand") + part("card"), part("hand") + "//button[not(@disabled)]"
    # A tie is played off with another hand.
    while not state(site, table, ann).get("winner"):
        page.expect(field("Bids"))
        page.inspect("spades-bid")
        page.click(field("Bids") + button("Nil"))
        for left in range(13, 0, -1):
            page.expect(playable)
            assert len(page.texts(held)) == left
            if left == 11:
                page.inspect("spades-trick")
            page.click(playable)
            page.until(lambda left=left: len(page.texts(held)) != left, "the card to go")
        page.expect(f"{button('Play again')} | {field('Bids')}")

    won = state(site, table, ann)["winner"] == "ns"
    page.expect(part("middle"), "You win" if won else "They win")
    page.inspect("spades-end")
    page.press("Play again")
    page.expect_count(held, 13)


def test_a_poker_hand_reaches_the_showdown_and_the_ledger(site, page):
    page.press("Create a table")
    page.click("//dialog" + button("Poker"))
    page.fill("Seconds a turn", "90")
    table, ann = create_table(page)
    page.press("Sit here")
    page.fill("Chips to bring", "200")
    page.inspect("buy-in")
    page.press("Sit down")
    page.expect(part("plate"), "Ann")
    ben = site.guest("Ben")
    buy_in(site, table, ben)
    page.press("Start with 2 players")

    def prompt(player):
        return state(site, table, player).get("prompt")

    def ben_checks_or_calls_until(look):
        def step():
            if due := prompt(ben):
                passive = (one for one in due["legal"] if one["type"] in ("check", "call"))
                move(site, table, ben, next(passive))
            return look()

        return page.until(step, "Ann's turn or the result")

    turn = ben_checks_or_calls_until(lambda: prompt(ann))
    page.fill("Bet size", "20")
    page.inspect("poker-bet")
    page.click(part("moves") + "/button[normalize-space()='Raise to 20']")
    for cards in (3, 4, 5):
        turn = ben_checks_or_calls_until(lambda last=turn: (now := prompt(ann)) != last and now)
        page.expect_count(part("board") + part("slot"), 5 - cards)
        page.click(part("moves") + button("Check"))
    ben_checks_or_calls_until(lambda: page.texts(part("won")))
    page.expect(part("pot"), "win")
    page.inspect("poker-showdown")

    page.press("Ledger")
    page.expect_count(field("Ledger") + "//td/b", 2)
    rows = site.call("GET", f"/api/tables/{table}/ledger", session=ann)["rows"]
    nets = [int(n.replace("\N{MINUS SIGN}", "-")) for n in page.texts(field("Ledger") + "//td/b")]
    assert sorted(nets) == sorted(row["net"] for row in rows)
    assert sorted(nets) in ([-20, 20], [0, 0])
    page.inspect("poker-ledger", showing=field("Ledger"))


def test_cards_move_on_a_tabletop_and_a_friend_sees_it(site, page):
    def on_felt(name):
        return f"{field('Table')}//button[starts-with(@aria-label, '{name}')]"

    page.press("Tabletop")
    page.press("2 seats")
    page.press("One shared deck")
    page.press("Open a table")
    page.expect(on_felt("Stock: 52 cards"))
    lobby = page.engine.run("return new URLSearchParams(location.search).get('lobby')")
    held = field("Your hand") + "//button"

    with friend_at(site, lobby, 1, "Ben") as ben:
        page.touch(on_felt("Stock"))
        page.press("Deal")
        page.expect_count(held, 1)
        ben.entity("players", ben.id, held=1)
        page.drag(on_felt("Stock: 50 cards"), field("Your hand"))
        page.expect_count(held, 2)
        page.drag(held, on_felt("Discards"))
        ben.entity("decks", "discards", count=1)

        card = page.texts(held)[0]
        page.touch(held)
        page.press("Play face down")
        ben.entity("cards", faceUp=False)
        page.touch(on_felt("face-down card"))
        page.press("Flip")
        ben.entity("cards", faceUp=True)
        page.expect(on_felt(card))

        page.engine.go(page.engine.run("return location.href"))
        page.touch(on_felt("Stock: 49 cards"))
        page.press("Draw")
        page.expect_count(held, 1)
        page.expect(on_felt(card))
        page.inspect("tabletop")
