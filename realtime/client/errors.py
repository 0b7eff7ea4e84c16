"""What can go wrong between a client and a server."""

import msgspec


class ClientError(Exception):
    """Something that the client cannot do, told in one sentence."""


class Unreachable(ClientError):
    """No answer came. The request may or may not have been carried out."""


class _Body(msgspec.Struct):
    error: str
    code: str = ""


class Refused(ClientError):
    """The server answered with an error status."""

    def __init__(self, status: int, body: bytes) -> None:
        try:
            parsed = msgspec.json.decode(body, type=_Body)
        except (msgspec.DecodeError, UnicodeDecodeError):
            parsed = _Body("The answer is not a Tableside server's.")
        self.status = status
        self.code = parsed.code
        self.reason = parsed.error
        super().__init__(f"{self.reason} ({status})")

    @property
    def is_final(self) -> bool:
        """Whether the server itself refuses, and will however long one waits."""
        return bool(self.code) and self.status < 500 and self.status not in (408, 429)
