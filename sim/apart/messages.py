"""What passes between a referee and a bot's process, as one line of JSON each."""

from typing import Any

import msgspec

MAX_CAUSE_LENGTH = 300


class Load(msgspec.Struct, array_like=True):
    path: bytes
    seed: int


class Ask(msgspec.Struct, array_like=True):
    view: dict[str, Any]
    prompt: dict[str, Any]
    # For the `random` module, at a game's first move.
    seed: int | None


class Answer(msgspec.Struct, array_like=True):
    action: Any = None
    cpu_seconds: float = 0
    # Reads on from the bot's name.
    fault: str | None = None
    broke_rules: bool = False


def as_line(message: msgspec.Struct) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def printable(text: str) -> str:
    """A bot's words or a file's name, short and with nothing that a terminal would obey."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:MAX_CAUSE_LENGTH])
    return shown + "..." * (len(text) > MAX_CAUSE_LENGTH)
