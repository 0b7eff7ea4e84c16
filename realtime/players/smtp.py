"""Handing one message to a mail server. Imported only by a server that sends mail."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid, parseaddr
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

import idna

from realtime.config import Config
from realtime.players.emails import is_email
from realtime.players.mail import MailFailure, RecipientRefused
from realtime.runtime.refusal import OperatorError

TIMEOUT_SECONDS = 10.0
_LOGGED_IN, _DONE, _GO_ON, _NEVER = 235, 250, 334, 500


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
        try:
            host = _ascii_domain(url.hostname)
            our_host = _ascii_domain(urlsplit(config.public_url).hostname or "localhost")
            sender = (config.mail_from or f"Tableside <no-reply@{our_host}>").strip()
            name, address = parseaddr(sender)
            if not (sender.isprintable() and is_email(address) and _on_the_wire(address).isascii()):
                raise OperatorError("--mail-from must look like 'Tableside <cards@example.org>'.")
        except idna.IDNAError as error:
            raise OperatorError(
                f"A domain in --smtp-url, --public-url or --mail-from is not valid: {error}."
            ) from None
        return cls(
            host=host,
            port=port,
            implicit_tls=url.scheme == "smtps",
            on_this_machine=_is_loopback(url.hostname),
            login=(unquote(url.username), unquote(url.password or "")) if url.username else None,
            sender=formataddr((name, _on_the_wire(address))),
            our_host=our_host,
        )

    def send(self, recipient: str, subject: str, text: str) -> None:
        """Blocks, and raises `MailFailure` if the server does not take the message."""
        try:
            recipient = _on_the_wire(recipient)
        except idna.IDNAError:
            raise RecipientRefused("the recipient's domain is not valid") from None
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = self.sender, recipient, subject
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=self.our_host)
        # Quoted-printable would break a long link across lines.
        message.set_content(text, cte="7bit" if text.isascii() else "base64")
        with self._session() as smtp:
            if not (recipient.isascii() or smtp.has_extn("smtputf8")):
                raise RecipientRefused(f"{self.host} takes only ASCII before the @")
            try:
                smtp.send_message(message, to_addrs=[recipient])
            except smtplib.SMTPRecipientsRefused as error:
                [(code, _)] = error.recipients.values()
                failure = RecipientRefused if code >= _NEVER else MailFailure
                raise failure(f"{self.host} answered {code} to the recipient") from None

    def check(self) -> None:
        """Go as far as `send` does before it names the recipient."""
        with self._session() as smtp:
            code, reply = smtp.mail(self.sender)
            if code != _DONE:
                raise smtplib.SMTPSenderRefused(code, reply, self.sender)

    @contextmanager
    def _session(self) -> Iterator[smtplib.SMTP]:
        try:
            with closing(self._connect()) as smtp:
                if not self.implicit_tls:
                    self._upgrade(smtp)
                smtp.ehlo_or_helo_if_needed()
                if self.login:
                    _log_in(smtp, *self.login)
                yield smtp
                # The letter has been taken, however the goodbye goes.
                with suppress(OSError):
                    smtp.quit()
        except smtplib.SMTPResponseException as error:
            # The text of an answer may quote what we sent.
            kind = type(error).__name__
            raise MailFailure(f"{self.host} answered {error.smtp_code} ({kind})") from None
        except OSError as error:
            raise MailFailure(f"{self.host}: {error}") from None
        except UnicodeError:
            raise MailFailure(f"{self.host}: a name or password cannot be encoded") from None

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
            raise MailFailure(f"{self.host} offers no STARTTLS, so the password was not sent")


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        smtp.login(user, password)
        return
    # smtplib's own login takes only ASCII, where RFC 4616 says UTF-8.
    if "PLAIN" in smtp.esmtp_features.get("auth", "").upper().split():
        mechanism, answers = "PLAIN", [f"\0{user}\0{password}"]
    else:
        mechanism, answers = "LOGIN", [user, password]
    code, reply = smtp.docmd("AUTH", mechanism)
    for answer in answers:
        if code == _GO_ON:
            code, reply = smtp.docmd(b64encode(answer.encode()).decode())
    if code != _LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _on_the_wire(address: str) -> str:
    mailbox, _, domain = address.rpartition("@")
    return f"{mailbox}@{_ascii_domain(domain)}"


def _ascii_domain(domain: str) -> str:
    # Python's own codec follows IDNA 2003, which would send mail for straße.de to strasse.de.
    return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
