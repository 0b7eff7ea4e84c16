"""A real SMTP server on a free loopback port."""

import email.policy
import re

import trio.testing
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import MISSING


class Mailbox(Controller):
    def __init__(self, **options):
        super().__init__(self, "127.0.0.1", 0, server_hostname="mailbox", **options)
        self.envelopes = []
        # What to answer to MAIL or RCPT, in place of taking it.
        self.refusals = {}

    def _trigger_server(self):
        # The controller would knock at port 0 to see that it is up.
        self.port = self.server.sockets[0].getsockname()[1]
        super()._trigger_server()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    async def handle_MAIL(self, server, session, envelope, address, options):
        return self.refusals.get("MAIL", MISSING)

    async def handle_RCPT(self, server, session, envelope, address, options):
        return self.refusals.get("RCPT", MISSING)

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    async def links(self):
        """The recipient and link of each mail since the last call."""
        await trio.testing.wait_all_tasks_blocked()
        envelopes, self.envelopes = self.envelopes, []
        return [(*envelope.rcpt_tos, _link_in(envelope)) for envelope in envelopes]

    async def token(self):
        [(_, link)] = await self.links()
        return link.partition("token=")[2]


def _link_in(envelope):
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    return re.search(r"https://\S+", message.get_content())[0]
