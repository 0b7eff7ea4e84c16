"""The options that a table of some game is created with."""

from typing import Any

import msgspec


class Settings(msgspec.Struct, kw_only=True, rename="camel", omit_defaults=True, frozen=True):
    """Subclass this, with `msgspec.Meta` constraints on the fields, to give a game options."""

    def public(self) -> dict[str, Any]:
        """What clients may see of these settings."""
        shown: dict[str, Any] = msgspec.to_builtins(self)
        return shown
