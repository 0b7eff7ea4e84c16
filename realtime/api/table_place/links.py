"""The links that players open."""

from urllib.parse import urlencode, urlsplit, urlunsplit


def play_link(base_url: str, client_url: str | None, lobby: str, seat: int | None = None) -> str:
    """A link to our own page, or to a stock client at `client_url` that will connect to us."""
    query = {"lobby": lobby} if seat is None else {"lobby": lobby, "seat": str(seat)}
    if client_url:
        query["server"] = _relay_address(base_url)
    page = urlsplit(client_url or base_url)
    path = page.path.rstrip("/")
    if not (client_url and path.endswith("/play")):
        path += "/play"
    joined = "&".join(filter(None, [page.query, urlencode(query, safe=":/")]))
    return urlunsplit((page.scheme, page.netloc, path, joined, ""))


def _relay_address(base_url: str) -> str:
    url = urlsplit(base_url)
    host = url.netloc
    # The stock client uses TLS unless the address has the word "localhost" in it.
    if url.scheme == "http" and url.hostname in ("127.0.0.1", "::1"):
        host = f"localhost:{url.port}" if url.port else "localhost"
    return host + url.path
