"""Tournaments, round-robins, leagues and the queue, from the page."""

import re
import time
from operator import itemgetter

import pytest
from playwright.sync_api import expect

from tests.web.checks import assert_accessible, assert_fits, assert_laid_out
from tests.web.conftest import HERE
from tests.web.site import Site
from tests.web.steps import UNREACHABLE, act_on, button, dialog, main, unique

HOSTED_CONTROLS = re.compile(
    "Sit here|Top up|Add bot|Manage|End table|Ledger|Play again|Share|Invite|Pause|Stand up"
)
GONE = "status of 404"
LONGEST_LULL_SECONDS = 60


@pytest.fixture(scope="module")
def site():
    """It deals again at once, and a test may restart it."""
    flags = ["--no-rate-limits", "--tick-ms", "0", "--hand-pause", "0"]
    with Site([*flags, "--game", str(HERE / "early_bots.py")]) as own:
        yield own


def create(site, organiser, **terms):
    made = site.call("POST", "/api/competitions", terms, organiser)
    return made["competitionId"], made


def call(site, competition, player, action, **body):
    return site.call("POST", f"/api/competitions/{competition}/{action}", body, player)


def view(site, competition, player):
    return site.call("GET", f"/api/competitions/{competition}", session=player)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def names_in(page, table="Standings"):
    return page.get_by_role("table", name=table).get_by_role("rowheader")


def expect_no_hosted_control(page):
    button(page, "Table").click()
    expect(page.locator(".members li").first).to_be_visible()
    expect(page.get_by_role("button", name=HOSTED_CONTROLS)).to_have_count(0)


def move_if_due(site, competition, player, choose):
    """Says whether they were."""
    table = view(site, competition, player)["myTableId"]
    # They may lose that seat between the two requests.
    seen = table and site.try_call("GET", f"/api/tables/{table}/state", session=player).json()
    if prompt := seen and seen.get("prompt"):
        act_on(site, table, player, "act", turn=prompt["turn"], action=choose(prompt["legal"]))
    return bool(prompt)


def play_until(goal, make_due_moves):
    """Only a lull fails, since the length of the play depends on the cards and the machine."""
    last_move = time.monotonic()
    while not goal.is_visible():
        assert time.monotonic() - last_move < LONGEST_LULL_SECONDS, main(goal.page).inner_text()
        if make_due_moves():
            last_move = time.monotonic()
        else:
            time.sleep(0.05)


def throw_chips_away(legal):
    """Bet all but one chip, and then fold. So whoever always raises must win."""
    for action in legal:
        if action["type"] == "raise" and action["max"] > action["min"]:
            return {"type": "raise", "amount": action["max"] - 1}
    return {"type": "fold"}


def raise_until(goal, site, competition, rivals):
    boldest = goal.page.locator(".dock .moves button").last

    def make_due_moves():
        if boldest.is_visible():
            boldest.click()
            return True
        return any(move_if_due(site, competition, rival, throw_chips_away) for rival in rivals)

    play_until(goal, make_due_moves)


def test_a_two_table_tournament_goes_from_its_link_to_its_winner(site, visit):
    organiser, *_ = rivals = [site.guest(name) for name in ("Olga", "Ben", "Cleo")]
    terms = {"name": "Friday", "visibility": "private", "buyIn": 500}
    settings = {"maxPlayers": 3, "turnTimeSec": 120}
    friday, link = create(
        site, organiser, format="freezeout", gameType="poker", settings=settings, **terms
    )
    for rival in rivals:
        call(site, friday, rival, "enter", token=link["token"])

    page = visit(site, link["joinUrl"], phone=True, allow=f"{UNREACHABLE}|{GONE}")
    page.get_by_label("Your name").fill("Ada")
    button(page, "Enter for 500 chips").click()
    expect(names_in(page, "Players")).to_have_count(4)
    expect(region(page, "Organiser")).to_have_count(0)
    assert_fits(page)
    assert_accessible(page)
    screen = page.context.new_page()
    screen.goto(f"{site.url}/#/screen/{friday}")
    expect(screen.get_by_role("img", name="QR code")).to_be_visible()
    page.bring_to_front()

    assert len(call(site, friday, organiser, "start")["tables"]) == 2
    expect(page.get_by_text("Play has started. This is your table.")).to_be_visible()
    expect(page.locator(".table-head")).to_contain_text(re.compile(r"Level 1 · \d+:\d\d · 50/100"))
    expect(page.locator(".hole.mine .card")).to_have_count(2)
    assert_laid_out(page)
    expect_no_hosted_control(page)
    expect(button(page, "Leave table")).to_have_count(0)
    assert_accessible(page)
    first_table = page.url
    (opponent,) = (one for one in rivals if view(site, friday, one)["myTableId"] in first_table)

    moved = region(page, "Competition").get_by_text(
        "Your table has closed, so you were moved here."
    )
    raise_until(moved, site, friday, [opponent])
    assert page.url != first_table
    expect(page.locator(".plate:not(.vacant)")).to_have_count(3)
    expect(region(screen, "Progress")).to_contain_text("3 of 4")

    site.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    site.start()
    expect(page.get_by_text("Reconnecting")).to_be_hidden()

    won = page.get_by_text("You finished 1st. 2,000 chips went to your wallet.")
    raise_until(won, site, friday, rivals)
    expect(names_in(page).first).to_have_text("Ada")
    expect(names_in(page).last).to_have_text(opponent["username"])
    assert_fits(page)
    # The same player's shared screen was never taken to their cards.
    expect(region(screen, "Progress")).to_contain_text("Ada wins")


def test_a_seat_given_while_the_page_was_closed_is_found(site, visit, open_page):
    ada, ben = site.guest(), site.guest()
    cup, _ = create(site, ada, format="freezeout", gameType="poker", visibility="friends-only")
    call(site, cup, ada, "enter")
    page = visit(site, f"/#/competitions/{cup}", ada, phone=True, dark=True)
    button(page, "Edit levels").click()
    page.get_by_label("Level 1, small").fill("1,000")
    button(dialog(page), "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Level 1: the big blind must be larger")
    page.get_by_label("Level 1, big").fill(" 2 000")
    assert_accessible(page)
    button(dialog(page), "Save").click()
    button(page, "Share the link").click()
    token = page.get_by_label("Link", exact=True).input_value().split("token=")[1]
    call(site, cup, ben, "enter", token=token)

    page.goto("about:blank")
    call(site, cup, ada, "start")
    page.goto(f"{site.url}/#/competitions/{cup}")
    expect(page.locator(".table-head")).to_contain_text("1,000/2,000")
    # Having been there, the player may look at the standings without being sent back.
    page.get_by_role("link", name="Standings").click()
    button(page, "Pause").click()
    expect(region(page, "Progress")).to_contain_text("Paused")
    page.get_by_role("link", name="Go to your table").click()
    expect(page.locator(".table-head")).to_contain_text("Paused")

    dashboard = open_page(f"{site.url}/admin#token={site.admin_token}")
    button(dashboard.get_by_role("row", name="Poker tournament, paused"), "Call it off").click()
    button(dialog(dashboard), "Call it off").click()
    expect(page.get_by_text("It was called off.")).to_be_visible()


def test_a_round_robin_is_made_in_one_form_and_played_round_by_round(site, visit):
    name = unique("<b>Cup</b>")
    page = visit(site, allow=GONE)
    button(page, "Create a competition").click()
    button(dialog(page), "Round-robin").click()
    page.get_by_label("Title").fill(name)
    page.get_by_label("Your name").fill("Ada")
    dialog(page).get_by_label("Game").select_option("arena")
    page.get_by_text("More settings").click()
    page.get_by_label("Points to win").fill("1")
    page.get_by_label("Rounds").fill("many")
    button(dialog(page), "Create").click()
    expect(page.get_by_role("alert")).to_have_text("Rounds: enter a whole number from 1 to 50.")
    assert_accessible(page)
    page.get_by_label("Rounds").fill("")
    button(dialog(page), "Create").click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()

    cup = page.url.rsplit("/", 1)[1]
    button(page, "Share the link").click()
    token = page.get_by_label("Link", exact=True).input_value().split("token=")[1]
    button(dialog(page), "Close").click()
    ben, cleo = site.guest(), site.guest()
    for rival in (ben, cleo):
        call(site, cup, rival, "enter", token=token)
    button(page, "Add a bot").click()
    expect(names_in(page, "Players")).to_have_count(4)
    button(page.get_by_role("row", name="Bot 1"), "Remove").click()
    expect(names_in(page, "Players")).to_have_count(3)
    button(page, "Start now").click()

    highest = page.locator(".hand button:enabled").last
    tables = set()

    def make_due_moves():
        if highest.is_visible():
            tables.add(page.url)
            expect(main(page)).not_to_contain_text(re.compile("chips|stake|the pot"))
            highest.click()
            return True
        # Ben bids 2 and Cleo 1, so Ben beats Cleo, and Ada both.
        bids = ((ben, itemgetter(1)), (cleo, itemgetter(0)))
        return any(move_if_due(site, cup, rival, choose) for rival, choose in bids)

    play_until(page.get_by_text("You finished 1st."), make_due_moves)
    assert len(tables) == 2
    expect(page.locator(".stage > [aria-live]")).not_to_contain_text("chips")
    button(page, "Hands").click()
    expect(page.locator(".list .hint").first).to_have_text("Ada wins")
    button(page, "See the standings").click()
    expect(region(page, "Progress")).to_contain_text("Ada wins")
    expect(names_in(page)).to_have_text(["Ada", ben["username"], cleo["username"]])
    with page.expect_download() as saving:
        button(page, "Download CSV").click()
    assert "Ada" in saving.value.path().read_text().splitlines()[1]
    with page.expect_download() as saving:
        button(page, "Download hands").click()
    assert '"username":"Ada"' in saving.value.path().read_text()


def test_a_league_member_opens_a_table_and_wins_by_forfeit(site, visit):
    name = unique("League")
    ben, ada = site.guest(), site.guest()
    league, _ = create(site, ben, format="league", gameType="spades", name=name)
    call(site, league, ben, "enter")
    page = visit(site, "/", ada, phone=True)
    page.get_by_role("listitem").filter(has_text=name).get_by_role("link", name="Enter").click()
    button(page, "Join the league").click()
    button(page, "Open a table").click()
    expect(page.get_by_role("heading", name="Waiting for 3 players")).to_be_visible()
    expect_no_hosted_control(page)

    table = page.url.rsplit("/", 1)[1]
    call(site, league, ben, "play", tableId=table)
    button(page, "Fill with bots").click()
    expect(page.locator(".hand .card")).to_have_count(13)
    expect(button(page, "Forfeit")).to_be_visible()

    # Nobody is taken out of a game with people.
    for player in (ada, ben):
        match = site.call("POST", "/api/queue", {"gameType": "arena"}, player)["tableId"]
    expect(button(page, "Go there")).to_be_visible()
    act_on(site, match, ben, "leave")
    expect(button(page, "Go there")).to_be_hidden()
    assert page.url.endswith(table)

    act_on(site, table, ben, "leave")
    expect(page.get_by_text("You won: the other side forfeited.")).to_be_visible()
    page.get_by_label("Period").select_option(index=1)
    first = page.get_by_role("table", name="Standings").get_by_role("row").nth(1)
    expect(first.get_by_role("rowheader")).to_have_text(ada["username"])
    expect(first.get_by_role("cell")).to_have_text(["1", "1", "1", "0", "0", "1"])
    assert_fits(page)
    assert_accessible(page)


def test_the_queue_finds_a_rated_game_and_later_offers_bots(site, visit):
    ada, ben = site.guest(), site.guest()
    page = visit(site, "/", ada, phone=True)
    page.get_by_role("link", name="Play people").click()
    button(page, "Arena").click()
    button(page, "Find a game").click()
    expect(region(page, "Queue")).to_contain_text("Looking for a game of Arena")
    page.get_by_role("link", name="Leaderboard").click()
    expect(region(page, "Games to come")).to_contain_text("Looking for a game of Arena")

    table = site.call("POST", "/api/queue", {"gameType": "arena"}, ben)["tableId"]
    expect(page.get_by_role("heading", name="Rated game")).to_be_visible()
    expect(region(page, "Games to come")).to_be_empty()
    act_on(site, table, ben, "leave")
    told = page.get_by_text(re.compile(r"You won.* Your rating is \d+ \(\+\d+\)"))
    rating = re.search(r"\d+", told.inner_text())[0]

    button(page, "Find another game").click()
    button(page, "Play bots").click()
    expect(page.get_by_role("heading", name="Game with bots")).to_be_visible()
    button(page, "Forfeit").click()
    button(dialog(page), "Forfeit").click()
    page.get_by_role("link", name="Leaderboard").click()
    expect(main(page)).to_contain_text("Nobody has played ten rated games")
    page.get_by_role("banner").get_by_role("link", name=ada["username"]).click()
    expect(page.get_by_role("img", name=f"From 1500 to {rating}")).to_be_visible()
    assert_accessible(page)
