"""Handing one message to a mail server. Imported only by a server that sends mail."""

import smtplib
import ssl
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from realtime.config import Config
from realtime.players.emails import is_email
from realtime.runtime.refusal import OperatorError

TIMEOUT_SECONDS = 10.0


@dataclass(frozen=True)
class SmtpServer:
    host: str
    port: int
    implicit_tls: bool
    on_this_machine: bool
    login: tuple[str, str] | None = field(repr=False)
    sender: str
    our_host: str

    @classmethod
    def from_config(cls, config: Config) -> "SmtpServer":
        if not config.public_url:
            raise OperatorError("--smtp-url needs --public-url, for the links in the mail.")
        try:
            url = urlsplit((config.smtp_url or "").strip())
            port = url.port or {"smtp": 587 if url.username else 25, "smtps": 465}.get(url.scheme)
        except ValueError:
            port = None
        if not (port and url.hostname and url.scheme in ("smtp", "smtps")):
            raise OperatorError(
                "--smtp-url must look like smtp://user:password@host:port or smtps://..., "
                "with any / ? # or [ in the password percent-encoded."
            )
        our_host = urlsplit(config.public_url).hostname or "localhost"
        sender = (config.mail_from or f"Tableside <no-reply@{our_host}>").strip()
        if not (sender.isprintable() and is_email(parseaddr(sender)[1])):
            raise OperatorError("--mail-from must look like 'Tableside <cards@example.org>'.")
        return cls(
            host=url.hostname,
            port=port,
            implicit_tls=url.scheme == "smtps",
            on_this_machine=_is_loopback(url.hostname),
            login=(unquote(url.username), unquote(url.password or "")) if url.username else None,
            sender=sender,
            our_host=our_host,
        )

    def send(self, recipient: str, subject: str, text: str) -> None:
        """Blocks, and raises if the server does not take the message."""
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = self.sender, recipient, subject
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=self.our_host)
        # Quoted-printable would break a long link across lines.
        message.set_content(text, cte="7bit" if text.isascii() else None)
        with self._connect() as smtp:
            if not self.implicit_tls:
                self._upgrade(smtp)
            if self.login:
                smtp.login(*self.login)
            smtp.send_message(message, to_addrs=[recipient])

    def _connect(self) -> smtplib.SMTP:
        place = self.host, self.port, self.our_host
        if self.implicit_tls:
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(*place, timeout=TIMEOUT_SECONDS, context=context)
        return smtplib.SMTP(*place, timeout=TIMEOUT_SECONDS)

    def _upgrade(self, smtp: smtplib.SMTP) -> None:
        # A local relay often offers a certificate that nobody has signed, and needs none.
        if self.on_this_machine and not self.login:
            return
        smtp.ehlo()
        if smtp.has_extn("starttls"):
            smtp.starttls(context=ssl.create_default_context())
        elif self.login and not self.on_this_machine:
            raise smtplib.SMTPException("it offers no STARTTLS, so the password was not sent")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
