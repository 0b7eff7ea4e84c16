"""The letters that the server sends, and their way to the mail server."""

import logging
import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR
from realtime.runtime.refusal import Refusal

log = logging.getLogger(__name__)

MAILS_PER_RECIPIENT = (5, HOUR)
MAILS_PER_ADDRESS = (150, HOUR)
MAX_QUEUED = 1000
CONNECTIONS = 8
WAIT_SECONDS = 30.0

_VERIFY = """Open this link to finish signing up for Tableside:

{link}

It works for 24 hours. If you did not sign up, ignore this mail.
"""
_NEW_ADDRESS = """Open this link to make this the email address of your Tableside account:

{link}

It works for 24 hours. If you did not ask for it, do not open it.
"""
_RESET = """Open this link to choose a new password for Tableside:

{link}

It works once, for an hour. If you did not ask for it, ignore this mail.
"""


class Letter(NamedTuple):
    recipient: str
    subject: str
    text: str


class MailFailure(Exception):
    """Its text is safe to log: it quotes no password, address or link."""


class RecipientRefused(MailFailure):
    """The mail server works, but will never take mail for this address."""


def reset_link(base_url: str, token: str) -> str:
    return f"{base_url}/#/reset-password?token={token}"


class Mailer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._base_url = runtime.config.public_url or ""
        self._server = None
        if runtime.config.smtp_url:
            from realtime.players.smtp import SmtpServer

            self._server = SmtpServer.from_config(runtime.config)
        self._post, self._queue = trio.open_memory_channel[Letter](math.inf)
        self._connections = trio.CapacityLimiter(CONNECTIONS)
        self._per_recipient = runtime.rate_limit(*MAILS_PER_RECIPIENT, "mails to this recipient")
        self._per_address = runtime.rate_limit(*MAILS_PER_ADDRESS, "requests for mail")

    @property
    def enabled(self) -> bool:
        return self._server is not None

    def allow(self, recipient: str, address: str) -> None:
        """Count one request for mail, or refuse it. It is the same for an unknown recipient."""
        if self._queue.statistics().current_buffer_used >= MAX_QUEUED:
            raise _busy()
        self._per_address.check(address)
        self._per_recipient.spend(recipient)
        self._per_address.spend(address)

    def verification(self, recipient: str, token: str) -> Letter:
        text = _VERIFY.format(link=f"{self._base_url}/api/auth/verify-email?token={token}")
        return Letter(recipient, "Confirm your Tableside account", text)

    def new_address(self, recipient: str, token: str) -> Letter:
        text = _NEW_ADDRESS.format(link=f"{self._base_url}/api/auth/confirm-email?token={token}")
        return Letter(recipient, "Confirm your new address for Tableside", text)

    def reset(self, recipient: str, token: str) -> Letter:
        text = _RESET.format(link=reset_link(self._base_url, token))
        return Letter(recipient, "Reset your Tableside password", text)

    async def send(self, letter: Letter) -> None:
        """Return once the mail server has taken the letter, or refuse."""
        assert self._server is not None
        # The token in the letter must be on disk first.
        await self._runtime.journal.committed()
        await self._talk(self._server.send, *letter)

    async def check_server(self) -> None:
        """Refuse unless the mail server would take a letter from us now."""
        assert self._server is not None
        await self._talk(self._server.check)

    def post(self, letter: Letter) -> None:
        """Send in the background. A failure or a crash loses the letter; the player asks again."""
        self._post.send_nowait(letter)

    async def run(self) -> None:
        async for letter in self._queue:
            with suppress(Refusal):
                await self.send(letter)

    async def _talk(self, job: Callable[..., None], *arguments: str) -> None:
        with trio.move_on_after(WAIT_SECONDS) as waiting:
            await self._connections.acquire()
        if waiting.cancelled_caught:
            log.error("Could not send mail: the mail server is too slow")
            raise _busy()
        try:
            await self._runtime.workers.in_thread(job, *arguments)
        except RecipientRefused as error:
            log.warning("Could not send mail: %s", error)
            message = "No mail was sent: the mail server refuses that email address."
            raise Refusal(400, "INVALID_EMAIL", message) from None
        except MailFailure as error:
            log.error("Could not send mail: %s", error)
            message = "No mail could be sent. Try again later, or tell whoever runs this server."
            raise Refusal(503, "MAIL_FAILED", message) from None
        finally:
            self._connections.release()


def _busy() -> Refusal:
    return Refusal(503, "BUSY", "Too much mail is waiting. Try again later.")
