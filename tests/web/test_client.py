from tests.web.steps import await_turn, new_table, press, state

MOST_BYTES_A_MOVE = 200


def test_a_browser_at_a_spades_table_receives_under_200_bytes_a_move(site, visit):
    guest = site.guest()
    table = new_table(site, guest, bots=("east", "south", "west"))
    page = visit(site, "/config.js", guest)
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.goto(f"{site.url}/#/table/{table}")
    await_turn(page)
    first = state(site, table, guest)["seq"]
    frames.clear()
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    # A whole hand, with its score and the next deal.
    while (view := state(site, table, guest))["table"]["hands"] == 0:
        press(page, 0)
        await_turn(page)

    moves = view["seq"] - first
    assert len(frames) >= moves >= 52
    assert sum(len(frame.encode()) for frame in frames) / moves < MOST_BYTES_A_MOVE
    assert not [url for url in requests if "/state" in url]


def test_a_page_of_another_origin_imports_the_client_and_follows_a_table(site, open_page):
    page = open_page(site.url.replace("127.0.0.1", "localhost") + "/config.js", allow="404")
    follow = """async (url) => {
        const { Client } = await import(`${url}/app/client/tableside.js`);
        const client = new Client(url);
        await client.signInAsGuest();
        const view = await client.follow(await client.createTable("spades")).until();
        return [location.origin === url, view.mySeat];
    }"""
    assert page.evaluate(follow, site.url) == [False, "north"]
