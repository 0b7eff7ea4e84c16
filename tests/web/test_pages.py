import gzip
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest


def get(site, path, **headers):
    """Sends the path as it is written, which httpx would tidy."""
    connection = HTTPConnection(urlsplit(site.url).netloc)
    connection.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    reply = connection.getresponse()
    reply.body = reply.read()
    connection.close()
    return reply


@pytest.mark.parametrize("path", ["/", "/app/", "/join/", "/join/anything", "/spectate/anything"])
def test_the_client_comes_under_a_strict_policy(site, path):
    reply = get(site, path)
    assert reply.status == 200
    assert b"<title>Tableside</title>" in reply.body
    assert reply.headers["Content-Type"] == "text/html; charset=utf-8"
    assert reply.headers["Referrer-Policy"] == "no-referrer"
    policy = reply.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert "*" not in policy


def test_files_are_compressed_and_revalidated(site):
    plain = get(site, "/app/ui/card.js")
    packed = get(site, "/app/ui/card.js", accept_encoding="br, gzip")
    assert "javascript" in plain.headers["Content-Type"]
    assert gzip.decompress(packed.body) == plain.body
    assert get(site, "/app/ui/card.js", accept_encoding="gzip;q=0").body == plain.body
    again = get(site, "/app/ui/card.js", if_none_match=packed.headers["ETag"])
    assert (again.status, again.body) == (304, b"")
    assert get(site, "/app/ui/html.js", if_none_match=packed.headers["ETag"]).status == 200


@pytest.mark.parametrize(
    "name", ["../config.py", "%2e%2e/config.py", "ui/..%2f..%2fcli.py", "a%00.js", "a" * 999, "ui"]
)
def test_only_the_clients_files_are_served(site, name):
    assert get(site, f"/app/{name}").status == 404


def test_a_web_root_replaces_the_home_page_alone(start_site, tmp_path):
    root, outside = tmp_path / "client", tmp_path / "outside.txt"
    root.mkdir()
    outside.write_text("private")
    (root / "index.html").write_text("<p>theirs</p>")
    (root / "logo.png").write_bytes(b"\x89PNG")
    (root / ".env").write_text("private")
    (root / "link.txt").symlink_to(outside)
    site = start_site("--web-root", str(root))

    home = get(site, "/")
    assert home.body == b"<p>theirs</p>"
    assert "Content-Security-Policy" not in home.headers
    logo = get(site, "/logo.png")
    assert (logo.body, logo.headers["Content-Type"]) == (b"\x89PNG", "image/png")
    assert b'window.__WS_URL__ = "";' in get(site, "/config.js").body
    assert b"<title>Tableside</title>" in get(site, "/join/token").body
    for path in ("/.env", "/link.txt", "/../outside.txt", f"/{outside}", f"/app/{outside}"):
        assert get(site, path).status == 404

    (root / "index.html").write_text("<p>edited since</p>")
    assert get(site, "/").body == b"<p>edited since</p>"
