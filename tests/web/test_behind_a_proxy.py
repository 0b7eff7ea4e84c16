"""Pages come back by themselves through a proxy's 503s."""

import os
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from sim.pair.haproxy import HaproxyProcess, haproxy_program, pair_configuration
from sim.postgres import free_port
from tests.web.play_steps import link, new_lobby
from tests.web.steps import UNREACHABLE, await_turn, bid, cards, expect_my_turn, new_table


@pytest.mark.skipif(not (haproxy_program() or os.environ.get("CI")), reason="HAProxy is absent")
def test_a_table_and_a_tabletop_come_back(start_site, visit, open_page):
    site, port = start_site(), free_port()
    guest, front = site.guest(), SimpleNamespace(url=f"http://127.0.0.1:{port}")
    table = new_table(site, guest, bots=("east", "south", "west"))
    bid(site, table, guest, 5)
    allow = f"{UNREACHABLE}|50[23]"
    with HaproxyProcess(pair_configuration(port, [site.port, free_port()]), port):
        game = visit(front, f"/#/table/{table}", guest, allow=allow)
        tabletop = open_page(link(front, new_lobby(site), 0), allow=allow)
        await_turn(game)
        expect(tabletop.get_by_text("(you)")).to_be_visible()
        held = cards(game)

        site.kill()
        for page in (game, tabletop):
            page.wait_for_event("response", lambda response: response.status == 503)
            expect(page.get_by_text("Reconnecting")).to_be_visible()
        site.start()
        for page in (game, tabletop):
            expect(page.get_by_text("Reconnecting")).to_be_hidden()
        expect_my_turn(game)
        assert cards(game) == held
        expect(tabletop.get_by_text("(you)")).to_be_visible()
