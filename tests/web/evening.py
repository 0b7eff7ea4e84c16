"""A group of friends on phones, behind a slow network."""

import os
import time

from playwright.sync_api import expect

from tests.web.steps import button, dialog, group_link

# With this set, the evenings run at the pace that people get, and for longer.
AT_NORMAL_PACE = bool(os.environ.get("TABLESIDE_NORMAL_PACE"))
ONE_WAY_SECONDS = 0.05
LONGEST_LULL_SECONDS = 60


class Friends:
    """`phones` has each friend's page, by name. The first to arrive is the host."""

    def __init__(self, visit, network):
        pace = "normal" if AT_NORMAL_PACE else "instant"
        motion = "no-preference" if AT_NORMAL_PACE else "reduce"
        # A device that has been moved from is refused once more.
        options = {"phone": True, "pace": pace, "reduced_motion": motion, "allow": "status of 401"}
        self._open = lambda url: visit(network, url, **options)
        self.phones = {}
        self.link = None

    def start_form(self, name):
        host = self.phones[name] = self._open("/")
        button(host, "Create a table").tap()
        host.get_by_label("Your name").fill(name)
        host.get_by_label("Who can find it").select_option("private")
        return host

    def come_by_one_link(self, host, *names):
        self.link = group_link(host)
        for name in names:
            page = self.phones[name] = self._open(self.link)
            page.get_by_label("Your name").fill(name)
            button(page, "Sit down").tap()
            expect(host.locator(".plate", has_text=name)).to_be_visible()

    def drop_out_and_return(self, name, witness):
        context = self.phones[name].context
        self.phones[name].close()
        plate = witness.locator(".plate", has_text=name)
        expect(plate).to_contain_text("away")
        page = self.phones[name] = context.new_page()
        page.goto(self.link)
        page.get_by_role("link", name="Go to the table").tap()
        expect(plate).not_to_contain_text("away")

    def change_device(self, name):
        old = self.phones[name]
        button(old, "Options").tap()
        button(old, "Move to another device").tap()
        new = self.phones[name] = self._open(
            dialog(old).get_by_label("Link", exact=True).input_value()
        )
        button(new, "Move to this device").tap()
        expect(new.locator(".at-b")).to_contain_text(name)
        expect(old.get_by_role("heading", name="You are signed out")).to_be_visible()
        old.close()

    def play(self, move, *, until):
        """Calls `move` with the page of whoever is due."""
        last_move = time.monotonic()
        while not until():
            assert time.monotonic() - last_move < LONGEST_LULL_SECONDS, "Nobody is asked to move."
            for page in self.phones.values():
                if page.title().startswith("Your turn"):
                    move(page)
                    last_move = time.monotonic()
                    break
            else:
                time.sleep(2 * ONE_WAY_SECONDS)
