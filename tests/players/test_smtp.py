import dataclasses
import datetime
import ssl
from ipaddress import ip_address

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from realtime.config import Config
from realtime.players.mail import MailFailure
from realtime.players.smtp import SmtpServer
from realtime.runtime.refusal import OperatorError
from tests.players.mailbox import Mailbox

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def smtp(url, **settings):
    settings = {"public_url": "https://cards.example"} | settings
    return SmtpServer.from_config(Config(smtp_url=url, **settings))


@pytest.fixture
def tls(tmp_path):
    """A server's context for 127.0.0.1, with its certificate in tls.pem."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=mailbox")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False
        )
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "tls.pem").write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "tls.pem")
    return context


def mailbox_with_login(logins, **options):
    def admit(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    return Mailbox(authenticator=admit, auth_require_tls=False, **options)


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
def test_a_password_goes_only_to_a_trusted_certificate(scheme, option, tls, tmp_path, monkeypatch):
    logins = []
    with mailbox_with_login(logins, **{option: tls}) as mailbox:
        url = f"{scheme}://me%40x:p%2Fw@127.0.0.1:{mailbox.port}"
        server = smtp(url, mail_from="Club <club@example.org>")
        with pytest.raises(MailFailure, match="CERTIFICATE_VERIFY_FAILED"):
            server.send("ann@example.org", "Hello", "Text")
        assert logins == []
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "tls.pem"))
        server.send("ann@example.org", "Hello", "Text")
    assert logins == [(b"me@x", b"p/w")]
    assert [envelope.mail_from for envelope in mailbox.envelopes] == ["club@example.org"]


def test_a_password_goes_in_clear_only_within_this_machine():
    logins = []
    with mailbox_with_login(logins) as mailbox:
        server = smtp(f"smtp://me:secret@127.0.0.1:{mailbox.port}")
        with pytest.raises(MailFailure, match="no STARTTLS"):
            dataclasses.replace(server, on_this_machine=False).send("a@example.org", "Hi", "Text")
        assert logins == []
        server.send("a@example.org", "Hi", "Text")
    assert logins == [(b"me", b"secret")]
    assert "secret" not in repr(server)


@pytest.mark.parametrize(
    ("url", "port", "local"),
    [
        (" SMTP://LOCALHOST\n", 25, True),
        ("smtp://[::1]:1025", 1025, True),
        ("smtp://me:pw@mail.example", 587, False),
        ("smtps://127.0.0.1.mail.example", 465, False),
    ],
)
def test_the_url_is_read(url, port, local):
    assert (smtp(url).port, smtp(url).on_this_machine) == (port, local)


@pytest.mark.parametrize(
    ("url", "settings", "cause"),
    [
        ("smtp://localhost", {"public_url": None}, "--public-url"),
        ("smtp://localhost", {"mail_from": "Club"}, "--mail-from"),
        ("mail.example:25", {}, "--smtp-url"),
        ("http://mail.example:25", {}, "--smtp-url"),
        ("smtp://me:secret/x@mail.example", {}, "percent-encoded"),
    ],
)
async def test_bad_settings_stop_the_start(start_server, url, settings, cause):
    with pytest.raises(OperatorError, match=cause) as raised:
        await start_server(**{"smtp_url": url, "public_url": "https://cards.example"} | settings)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("without", ["PLAIN", "LOGIN"])
def test_a_password_may_have_any_letters(without):
    logins = []
    with mailbox_with_login(logins, auth_exclude_mechanism=[without]) as mailbox:
        smtp(f"smtp://zoë:pässwort@127.0.0.1:{mailbox.port}").send("a@example.org", "Hi", "Text")
    assert logins == [("zoë".encode(), "pässwort".encode())]
    assert len(mailbox.envelopes) == 1


@pytest.mark.parametrize("password", ["secret", "secrét"])
def test_a_refused_password_is_not_quoted(password):
    def refuse(server, session, envelope, mechanism, login):
        return AuthResult(success=False, handled=False, message=f"535 Not {login.password}")

    mailbox = Mailbox(authenticator=refuse, auth_require_tls=False)
    with mailbox, pytest.raises(MailFailure, match="535") as raised:
        smtp(f"smtp://me:{password}@127.0.0.1:{mailbox.port}").send("a@example.org", "Hi", "Text")
    assert "secr" not in repr(raised.value)


def test_our_own_international_domain_is_sent_in_punycode():
    with Mailbox(enable_SMTPUTF8=False) as mailbox:
        server = smtp(f"smtp://127.0.0.1:{mailbox.port}", public_url="https://bücher.example")
        server.send("a@example.org", "Hi", "https://bücher.example/")
    [envelope] = mailbox.envelopes
    assert envelope.mail_from == "no-reply@xn--bcher-kva.example"
    assert envelope.content.isascii()
