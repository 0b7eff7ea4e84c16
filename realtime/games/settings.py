"""The options that a table of some game is created with."""

from collections.abc import Iterator
from typing import Any, ClassVar, Final, NewType

import msgspec

# A setting of this name, in any game, is accepted only in test mode and is never shown.
DECK_SEED: Final = "deckSeed"

# In a view's type, this stands for the game's own settings.
PublicSettings = NewType("PublicSettings", dict[str, Any])


class Settings(msgspec.Struct, kw_only=True, rename="camel", omit_defaults=True, frozen=True):
    """Subclass this, with `msgspec.Meta` constraints on the fields, to give a game options."""

    # An unknown setting is refused, unless a specification says that it is dropped.
    drops_unknown: ClassVar[bool] = False

    def public(self) -> PublicSettings:
        """What clients may see of these settings."""
        shown: PublicSettings = msgspec.to_builtins(self)
        shown.pop(DECK_SEED, None)
        return shown

    def conflicts(self) -> Iterator[tuple[str, str]]:
        """Yield a field's wire name and a message for each rule between fields that is broken.

        Every field is of the right kind when this runs, but may be out of range.
        """
        yield from ()
