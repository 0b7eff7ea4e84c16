"""The one way to clean and compare names, of players and of tables, and searches for them."""

import re
import unicodedata
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from itertools import count

from realtime.players.player import MAX_NAME_LENGTH, Player
from realtime.runtime.refusal import Refusal

# Controls, line breaks, lone surrogates, and the marks that reorder the text after them.
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Joiners and selectors draw nothing themselves, but change how their neighbours are drawn.
_SHAPERS = r"\u200c\u200d\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef"
# These draw nothing either, although Unicode does not class them all as formatting.
_BLANK = re.compile(rf"[{_SHAPERS}\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0]")
# A region's flag, a keycap, a character with its shapers, or else any one character.
_PIECE = re.compile(
    r"\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f|[0-9#*]\ufe0f\u20e3"
    rf"|[^\x00-\u02ff\s][{_SHAPERS}]{{1,2}}|."
)


def tidy(typed: str) -> str:
    """Text on one line, with single spaces and nothing hidden in it. It may come out empty.

    Emoji sequences, and scripts such as Persian, keep the joiners that they need.
    """
    pieces = _PIECE.findall(" ".join(typed.split()))
    shown = "".join(piece for piece in pieces if not _is_invisible(piece[0]))
    return " ".join(unicodedata.normalize("NFC", shown).split())


def fold(text: str) -> str:
    """Equal for texts that differ only in letter case, spacing or what cannot be seen.

    A search finds a name if `fold(search) in fold(name)`.
    """
    if not (text.isascii() and text.isprintable()):
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(each for each in letters if each.isspace() or not _is_invisible(each))
        # The Turkish capital İ folds to an i with a second dot.
        text = unicodedata.normalize("NFKC", text.casefold().replace("i\u0307", "i"))
    return " ".join(text.casefold().split())


def clean_name(typed: str) -> str:
    """A player's name as it is kept, or a 400."""
    trimmed = typed.replace("\ufeff", "").strip()
    if _FORBIDDEN.search(trimmed):
        raise invalid_name("A username cannot hold control characters or line breaks.")
    name = tidy(trimmed)
    if len(name) > MAX_NAME_LENGTH:
        raise invalid_name(f"A username has at most {MAX_NAME_LENGTH} characters.")
    if not name:
        raise invalid_name("A username needs at least one visible character.")
    return name


def invalid_name(message: str) -> Refusal:
    return Refusal(400, "INVALID_USERNAME", message)


def distinct_names(players: Iterable[Player]) -> dict[str, str]:
    """What to call each of the people at one table, by id, so that no two look alike.

    An account keeps its name. Of other namesakes the first keeps it, and the rest get a number.
    """
    names: dict[str, str] = {}
    taken: set[str] = set()
    namesakes = []
    for player in sorted(dict.fromkeys(players), key=lambda player: player.account is None):
        folded = fold(player.username)
        if player.account or folded not in taken:
            names[player.id] = player.username
            taken.add(folded)
        else:
            namesakes.append(player)
    numbers: dict[str, Iterator[int]] = {}
    for player in namesakes:
        for number in numbers.setdefault(fold(player.username), count(2)):
            name = f"{player.username[: MAX_NAME_LENGTH - len(str(number)) - 1]} {number}"
            if fold(name) not in taken:
                break
        names[player.id] = name
        taken.add(fold(name))
    return names


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") or bool(_BLANK.match(character))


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
