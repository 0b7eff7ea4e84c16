"""The address of a table or a competition, as people copy it."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

from realtime.client.errors import ClientError

Kind = Literal["table", "join", "spectate", "competition", "bare"]

_KIND_OF_PATH: dict[str, Kind] = {
    "api/tables/join-link": "join",
    "api/tables/spectator-link": "spectate",
    "api/tables": "table",
    "api/competitions": "competition",
    "join": "join",
    "spectate": "spectate",
    "table": "table",
    "ledger": "table",
    "competitions": "competition",
    "screen": "competition",
}
_ID = r"[\w-]+"
_LINK = re.compile(
    rf"(?P<server>(?:https?://)?[^/?#\s]+(?:/[^?#\s]*?)??)?"
    # A page's address has its screen after a #, which a messenger may have escaped.
    rf"(?:/?(?:\?[^#]*)?#!?)?(?:/|(?<=#))(?P<path>{'|'.join(_KIND_OF_PATH)})/(?P<id>{_ID})"
    r"(?:/[\w.-]*)?(?P<rest>[?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
# What comes along from a chat, a mail or a sentence.
_WRAPPING = " <>()\"'`“”‘’.,;\ufeff\u200b"  # noqa: RUF001
_NEARBY_HOST = re.compile(r"(localhost|[\d.]+|\[.*\]|[^/]*:(?!443\b)\d+)(/.*)?", re.IGNORECASE)


class Address(NamedTuple):
    # The server, if the address names one.
    url: str | None
    # A `bare` id says nothing of what it belongs to.
    kind: Kind
    # An id or, in a link, its token.
    id: str
    # What admits to a competition that is not open to all.
    entry_token: str | None = None

    @classmethod
    def of_table(cls, text: str) -> "Address":
        address = cls._parse(text)
        if address is None:
            raise ClientError("That is neither a join link, nor a table's address, nor its id.")
        if address.kind == "competition":
            raise ClientError("That is the address of a competition, and not of a table.")
        return address

    @classmethod
    def of_competition(cls, text: str) -> "Address":
        address = cls._parse(text)
        if address is None or address.kind not in ("competition", "bare"):
            raise ClientError("That is neither a competition's link nor its id.")
        return address

    @classmethod
    def _parse(cls, text: str) -> "Address | None":
        text = unquote(" ".join(text.split()).strip(_WRAPPING))
        if re.fullmatch(_ID, text, re.ASCII):
            return cls(None, "bare", text)
        link = _LINK.fullmatch(text) if text.isprintable() else None
        if link is None:
            return None
        token = re.search(rf"[?&]token=({_ID})", link["rest"] or "", re.IGNORECASE)
        kind = _KIND_OF_PATH[link["path"].lower()]
        return cls(_url_of(link["server"]), kind, link["id"], token[1] if token else None)


def _url_of(server: str | None) -> str | None:
    """A browser hides the scheme. Credentials go to a public name only over TLS."""
    if server is None or "://" in server:
        return server
    return f"http://{server}" if _NEARBY_HOST.fullmatch(server) else f"https://{server}"
