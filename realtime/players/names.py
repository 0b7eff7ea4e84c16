"""What a name may hold, when two names look alike, and finding players by name."""

import re
import unicodedata
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator

from realtime.players.player import MAX_NAME_LENGTH, Player
from realtime.runtime.refusal import Refusal

# Controls, line breaks, lone surrogates, and the marks that reorder the text after them.
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Fillers and selectors that draw nothing, although Unicode does not class them as formatting.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)


def clean_name(typed: str) -> str:
    """A name as it is kept, or a 400."""
    name = unicodedata.normalize("NFC", typed.replace("\ufeff", "").strip())
    if len(name) > MAX_NAME_LENGTH:
        raise invalid_name(f"A username has at most {MAX_NAME_LENGTH} characters.")
    if _FORBIDDEN.search(name):
        raise invalid_name("A username cannot hold control characters or line breaks.")
    if not appearance(name):
        raise invalid_name("A username needs at least one visible character.")
    return name


def invalid_name(message: str) -> Refusal:
    return Refusal(400, "INVALID_USERNAME", message)


def appearance(name: str) -> str:
    """A name without what a reader cannot see: extra spaces, joiners and variant forms."""
    if not name.isascii():
        plain = _BLANK.sub("", unicodedata.normalize("NFKC", name))
        name = "".join(letter for letter in plain if unicodedata.category(letter) != "Cf")
    return " ".join(name.split())


def fold(name: str) -> str:
    """Equal for names that differ only in letter case or in what cannot be seen."""
    return appearance(name).casefold()


def _rank(player: Player) -> str:
    # A registered player comes before any guests of the same name.
    return f"{fold(player.name)}\0{'0' if player.account else '1'}{player.id}"


class NameIndex:
    """Players in order of name. Remove a player before changing its name or registering it."""

    def __init__(self, players: Iterable[Player]) -> None:
        self._players = sorted(players, key=_rank)

    def add(self, player: Player) -> None:
        insort(self._players, player, key=_rank)

    def remove(self, player: Player) -> None:
        del self._players[bisect_left(self._players, _rank(player), key=_rank)]

    def starting_with(self, text: str) -> Iterator[Player]:
        prefix = fold(text)
        return self._ranked_from(prefix) if prefix else iter(())

    def alike(self, name: str) -> Iterator[Player]:
        """Those whose names fold as `name` does, registered players first."""
        return self._ranked_from(fold(name) + "\0")

    def _ranked_from(self, prefix: str) -> Iterator[Player]:
        for place in range(bisect_left(self._players, prefix, key=_rank), len(self._players)):
            if not _rank(player := self._players[place]).startswith(prefix):
                return
            yield player
