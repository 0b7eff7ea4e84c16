"""`tableside doctor`, through real HAProxy that is set rightly and wrongly."""

import os
import re
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from sim.pair.haproxy import HaproxyProcess, haproxy_program, pair_configuration
from sim.postgres import free_port
from sim.server_process import ServerProcess
from tests.operations.test_nginx import SELF_SIGNED

# The proxy calls from an address of its own, so that the doctor is not one of the trusted.
PROXY, STRANGER = "127.0.0.2", "127.0.0.3"
FORWARD = "http-request set-header X-Forwarded-For %[src]"

pytestmark = pytest.mark.skipif(
    not (haproxy_program() or os.environ.get("CI")), reason="HAProxy is absent"
)


@pytest.fixture(scope="module")
def live():
    try:
        socket.create_server((PROXY, 0)).close()
    except OSError:
        pytest.skip("This system has one loopback address")
    with ServerProcess(["--trusted-proxies", PROXY]) as server:
        yield server
        assert not server.logged_errors()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    subprocess.run(SELF_SIGNED.split(), cwd=folder, check=True, capture_output=True)
    both = (folder / "fullchain.pem").read_text() + (folder / "privkey.pem").read_text()
    (folder / "site.pem").write_text(both)
    return folder / "site.pem"


@pytest.fixture
def behind(live, certificate, monkeypatch):
    """The shipped file, with one change. Its second server is absent."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))

    @contextmanager
    def proxy(old="", new="", server_port=live.port):
        port = free_port()
        text = pair_configuration(port, [server_port, free_port()], certificate)
        text = text.replace("default-server", f"default-server source {PROXY}")
        assert old in text
        with HaproxyProcess(text.replace(old, new), port):
            yield f"https://127.0.0.1:{port}"

    return proxy


def failures(result):
    found = dict(re.findall(r"^FAILED +(.+?)  +(.*)", result.stdout, re.MULTILINE))
    assert result.exit_code == bool(found), result.output
    return found


def test_the_shipped_file_passes_and_nothing_is_left_behind(tableside, behind, live):
    def kept():
        operator = {"authorization": f"Bearer {live.admin_token}"}
        status = httpx.get(f"{live.url}/api/admin/status", headers=operator, trust_env=False).json()
        return status["counts"], status["process"]["dataBytes"]

    before = kept()
    with behind() as url:
        result = tableside("doctor", url, "--idle", 0.2)
    assert (failures(result), result.stdout.count("ok  ")) == ({}, 7)
    assert kept() == before


def test_a_server_on_this_machine_needs_no_proxy(tableside, live):
    assert failures(tableside("doctor", live.url, "--idle", 0)) == {}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (f"source {PROXY}", f"source {STRANGER}", {"addresses": "TRUSTED_", "links": "http://"}),
        (FORWARD, "", {"addresses": "set X-Forwarded", "forgery": "believed", "sockets": "forged"}),
        (FORWARD, "option forwardfor if-none", {"forgery": "believed", "sockets": "believed"}),
        (FORWARD, f"{FORWARD} unless {{ req.hdr(upgrade) -m found }}", {"sockets": "believed"}),
        (FORWARD, FORWARD.replace("%[src]", "10.0.0.1"), {"addresses": "outermost"}),
        (FORWARD, "option forwardfor", {}),
        (FORWARD, f"{FORWARD}\nhttp-request set-header Host inner", {"links": "https://inner"}),
        (FORWARD, f"{FORWARD}\nhttp-request del-header Upgrade", {"sockets": "pass the Upgrade"}),
        (
            FORWARD,
            f"{FORWARD}\nhttp-request wait-for-body time 1s if METH_POST\n"
            "http-request deny deny_status 413 if { req.body_size gt 1048576 }",
            {"bodies": "2 MiB"},
        ),
    ],
)
def test_each_mistake_is_named(tableside, behind, old, new, expected):
    with behind(old, new) as url:
        found = failures(tableside("doctor", url, "--idle", 0))
    assert found.keys() == expected.keys()
    assert all(words in found[check] for check, words in expected.items()), found


def test_a_proxy_that_drops_quiet_sockets_is_named(tableside, behind):
    with behind("timeout tunnel 75s", "timeout tunnel 2s") as url:
        [(check, text)] = failures(tableside("doctor", url, "--idle", 20)).items()
    assert (check, "let it idle" in text) == ("idle sockets", True)


def test_what_cannot_be_checked_is_told_in_one_line(tableside, behind, monkeypatch):
    def complaint(url):
        result = tableside("doctor", url)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
        return result.stderr

    assert "Cannot check" in complaint(f"http://127.0.0.1:{free_port()}")
    with behind(server_port=free_port()) as url:
        assert "down, or standing by" in complaint(url)
    with behind(FORWARD, "http-request return status 200 content-type text/html string Hi") as url:
        assert "not Tableside" in complaint(url)
    with behind(FORWARD, "http-request redirect prefix https://cards.test") as url:
        assert "'https://cards.test'" in complaint(url)
        monkeypatch.delenv("SSL_CERT_FILE")
        assert "certificate" in complaint(url)
