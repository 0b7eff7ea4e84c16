"""The two letters that the server sends, and the queue that they wait in."""

import logging
import math
from typing import NamedTuple

import trio

from realtime.runtime.clock import HOUR
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal

log = logging.getLogger(__name__)

MAILS_PER_RECIPIENT = (5, HOUR)
MAILS_PER_ADDRESS = (150, HOUR)
MAX_QUEUED = 1000

_VERIFY = """Open this link to finish signing up for Tableside:

{link}

It works once, for 24 hours. If you did not sign up, ignore this mail.
"""
_RESET = """Open this link to choose a new password for Tableside:

{link}

It works once, for an hour. If you did not ask for it, ignore this mail.
"""


class _Letter(NamedTuple):
    recipient: str
    subject: str
    text: str


def reset_link(base_url: str, token: str) -> str:
    return f"{base_url}/#/reset-password?token={token}"


class Mailer:
    """No request waits for the mail server. A crash loses the queue; the player asks again."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._base_url = runtime.config.public_url or ""
        self._server = None
        if runtime.config.smtp_url:
            from realtime.players.smtp import SmtpServer

            self._server = SmtpServer.from_config(runtime.config)
        self._post, self._queue = trio.open_memory_channel[_Letter](math.inf)
        self._per_recipient = runtime.rate_limit(*MAILS_PER_RECIPIENT, "mails to this recipient")
        self._per_address = runtime.rate_limit(*MAILS_PER_ADDRESS, "requests for mail")

    @property
    def enabled(self) -> bool:
        return self._server is not None

    def allow(self, recipient: str, address: str) -> None:
        """Count one request for mail, or refuse it. It is the same for an unknown recipient."""
        if self._queue.statistics().current_buffer_used >= MAX_QUEUED:
            raise Refusal(503, "BUSY", "Too much mail is waiting. Try again later.")
        self._per_address.check(address)
        self._per_recipient.spend(recipient)
        self._per_address.spend(address)

    def send_verification(self, recipient: str, token: str) -> None:
        text = _VERIFY.format(link=f"{self._base_url}/api/auth/verify-email?token={token}")
        self._post.send_nowait(_Letter(recipient, "Confirm your Tableside account", text))

    def send_reset(self, recipient: str, token: str) -> None:
        text = _RESET.format(link=reset_link(self._base_url, token))
        self._post.send_nowait(_Letter(recipient, "Reset your Tableside password", text))

    async def run(self) -> None:
        if self._server is None:
            return
        async for letter in self._queue:
            # The token in the letter must be on disk first.
            await self._runtime.journal.committed()
            try:
                await self._runtime.workers.in_thread(self._server.send, *letter)
            except Exception as error:
                log.error("Could not send mail through %s: %r", self._server.host, error)
