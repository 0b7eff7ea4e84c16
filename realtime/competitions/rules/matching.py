"""Who in the queue plays whom."""

from bisect import bisect_left, insort
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from realtime.table.formats.controlled import Place

FIRST_GAP, GAP_PER_SECOND = 100, 20
# On each side. It bounds the cost of a search, however long the line is.
NEIGHBOURS = 16
# A bot looks for other people's bots for this long before it settles for its owner's.
OWN_BOTS_AFTER_SECONDS = 3

# Whether the first player must not join a table that has the second.
Objection = Callable[[str, str], bool]


class Party(NamedTuple):
    """One player, or a pair. Parties sort by rating."""

    rating: float
    players: tuple[str, ...]
    has_bot: bool = False
    # For people: they have chosen to.
    meets_bots: bool = False
    # For a bot that has come alone.
    owner_id: str | None = None


class Line:
    """Some of those who wait for one game, in order of rating."""

    def __init__(self, sides: Sequence[Sequence[int]]) -> None:
        self.sides = sides
        self._parties: list[Party] = []

    def __len__(self) -> int:
        return len(self._parties)

    def add(self, party: Party) -> None:
        insort(self._parties, party)

    def remove(self, party: Party) -> None:
        del self._parties[bisect_left(self._parties, party)]

    def find_game(
        self, seeker: Party, waited_seconds: float, cannot_join: Objection
    ) -> list[Party] | None:
        """The seeker and the nearest in rating who fill a table, if enough are near enough."""
        index, gap = bisect_left(self._parties, seeker), FIRST_GAP + GAP_PER_SECOND * waited_seconds
        near = self._parties[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
        chosen, seated, seats = [seeker], list(seeker.players), sum(map(len, self.sides))
        for party in sorted(near, key=lambda party: abs(party.rating - seeker.rating)):
            if abs(party.rating - seeker.rating) > gap:
                break
            fits = party != seeker and len(seated) + len(party.players) <= seats
            if fits and not any(cannot_join(a, b) for a in party.players for b in seated):
                chosen.append(party)
                seated += party.players
                if len(seated) == seats:
                    return chosen
        return None

    def places(self, parties: Sequence[Party], rng: Random) -> list[Place]:
        """Pairs sit together, and the sides are made as even as may be. Bots fill what is left."""
        free = [rng.sample(side, len(side)) for side in rng.sample(self.sides, len(self.sides))]
        strength, places = [0.0] * len(free), []
        in_order = sorted(parties, key=lambda party: (len(party.players), party), reverse=True)
        for number, party in enumerate(in_order):
            with_room = (n for n, seats in enumerate(free) if len(seats) >= len(party.players))
            side = min(with_room, key=strength.__getitem__)
            strength[side] += party.rating * len(party.players)
            places += [Place(free[side].pop(0), id, 0, number) for id in party.players]
        return places + [Place(seat, None) for seats in free for seat in seats]


class Lines:
    """All who wait for one game. A search is short, so each line holds only those who may meet."""

    def __init__(self, sides: Sequence[Sequence[int]]) -> None:
        self.sides = sides
        self.people = Line(sides)
        self.with_bots = Line(sides)
        self.bots_waiting = 0
        self._of_owners: dict[str, Line] = {}

    def add(self, party: Party) -> None:
        self.bots_waiting += party.has_bot
        for line in self._public_lines(party):
            line.add(party)
        if party.owner_id:
            self._of_owners.setdefault(party.owner_id, Line(self.sides)).add(party)

    def remove(self, party: Party) -> None:
        self.bots_waiting -= party.has_bot
        for line in self._public_lines(party):
            line.remove(party)
        if party.owner_id:
            self._of_owners[party.owner_id].remove(party)
            if not self._of_owners[party.owner_id]:
                del self._of_owners[party.owner_id]

    def find_game(
        self, seeker: Party, waited_seconds: float, cannot_join: Objection, is_one_person: Objection
    ) -> list[Party] | None:
        """A table at which no person has two seats, or else one of a single owner's bots."""
        for line in self._public_lines(seeker):
            parties = line.find_game(
                seeker, waited_seconds, lambda a, b: is_one_person(a, b) or cannot_join(a, b)
            )
            if parties:
                return parties
        if seeker.owner_id and waited_seconds >= OWN_BOTS_AFTER_SECONDS:
            return self._of_owners[seeker.owner_id].find_game(seeker, waited_seconds, cannot_join)
        return None

    def _public_lines(self, party: Party) -> list[Line]:
        if party.has_bot:
            return [self.with_bots]
        return [self.people, self.with_bots] if party.meets_bots else [self.people]
