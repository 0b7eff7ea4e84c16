"""Rounds of games: everybody meets everybody or, for a set number of rounds, their nearest."""

import math
from collections import Counter
from typing import ClassVar

import msgspec

from realtime.competitions.rules import pairing
from realtime.competitions.rules.competition import Competition, FormatName, Rank, Tally, places_by
from realtime.competitions.rules.orders import Step, Unseat
from realtime.table.formats.controlled import Place
from realtime.table.reports import GameDecided, Report, Result, SeatFreed, TableLost

# One entrant, or two who play together.
Team = list[str]


class Card(msgspec.Struct, array_like=True):
    """One entrant's record. It names others by `number`, which keeps it small."""

    number: int
    tally: Tally
    opponents: list[int] = []
    beaten: list[int] = []
    partners: list[int] = []


class RoundRobin(Competition, kw_only=True):
    format: ClassVar[FormatName] = "round-robin"

    # With None, everybody meets everybody.
    rounds: int | None = None
    partners_change: bool = False
    seconds_between_rounds: float
    # In the order of the draw. Where partners change, each is one entrant.
    teams: list[Team] = []
    cards: dict[str, Card] = {}
    round: int = 0
    byes: list[str] = []
    # Counts down while no game is being played.
    seconds_to_next_round: float = 0

    def planned_rounds(self) -> int | None:
        """None where it takes as many as it takes for all to meet."""
        if not self.teams or not self._draws_pairs():
            return self.rounds
        return min(self.rounds or len(self.teams), pairing.rounds_for_all_to_meet(len(self.teams)))

    def standings(self, month: str | None = None) -> list[Rank]:
        """By points; then wins over those who are level; then the points of those beaten."""
        cards = self.cards or {id: Card(n, Tally()) for n, id in enumerate(self.entrants)}
        points = {card.number: card.tally.points for card in cards.values()}
        merits: dict[str, tuple[float, ...]] = {}
        for entrant_id, card in cards.items():
            own, of_beaten = card.tally.points, [points[number] for number in card.beaten]
            merits[entrant_id] = own, of_beaten.count(own), sum(of_beaten)
        teams = self.teams or [[entrant_id] for entrant_id in cards]
        members = {team[0]: team for team in teams}
        places = places_by({first: merits[first] for first in members}).items()
        return [Rank(id, n, None, cards[id].tally) for first, n in places for id in members[first]]

    def hear(self, step: Step, table_id: str, report: Report) -> None:
        match report:
            case SeatFreed(entrant_id):
                self._free_seat(table_id, entrant_id)
            case GameDecided(sides):
                self._forget_table(table_id)
                for side in sides:
                    rivals = [id for other in sides if other is not side for id in other]
                    for entrant_id, result in side.items():
                        self._score(entrant_id, result, rivals)
            case TableLost():
                self._forget_table(table_id)

    def _score(self, entrant_id: str, result: Result, rivals: list[str]) -> None:
        card = self.cards[entrant_id]
        card.tally.add(result)
        card.tally.byes += result == "spared"
        if result == "won":
            card.beaten += [self.cards[rival].number for rival in rivals]

    def _has_fixed_pairs(self) -> bool:
        return len(self.sides[0]) == 2 and not self.partners_change

    def _draws_pairs(self) -> bool:
        """Whether a round starts from pairs: of partners, or of opponents."""
        return self.partners_change or len(self.sides) == 2

    def _fewest_entrants(self) -> int:
        return self.seats_per_table - self._has_fixed_pairs()

    def _withdraw_from_play(self, player_id: str) -> None:
        for entrant_id in next(team for team in self.teams if player_id in team):
            self.entrants[entrant_id].is_out = True
        if table_id := self.entrants[player_id].table_id:
            self.orders.append(Unseat(table_id, player_id))

    def _begin(self, step: Step) -> None:
        drawn = step.rng.sample(list(self.entrants), len(self.entrants))
        self.teams = self._pair_up(drawn) if self._has_fixed_pairs() else [[id] for id in drawn]
        self.cards = {id: Card(number, Tally()) for number, id in enumerate(self.entrants)}

    def _pair_up(self, drawn: list[str]) -> list[Team]:
        named = {id: entrant.partner_id for id, entrant in self.entrants.items()}
        teams = [[a, b] for a in drawn if (b := named[a]) and a < b and named.get(b) == a]
        paired = {entrant_id for team in teams for entrant_id in team}
        alone = [entrant_id for entrant_id in drawn if entrant_id not in paired]
        if len(alone) % 2:
            alone.append(self._new_bot())
        teams += [alone[index : index + 2] for index in range(0, len(alone), 2)]
        for one, other in teams:
            self.entrants[one].partner_id, self.entrants[other].partner_id = other, one
        return teams

    def _run_clock(self, seconds: float) -> None:
        if not self.tables:
            self.seconds_to_next_round = max(self.seconds_to_next_round - seconds, 0)

    def _seconds_on_clock(self, wall_time: float) -> float:
        return math.inf if self.tables else self.seconds_to_next_round

    def _direct_play(self, step: Step) -> None:
        if self.tables:
            return
        active = [team for team in self.teams if not self.entrants[team[0]].is_out]
        if self._is_complete(active):
            self._finish(step)
        elif self.status == "running" and not self.seconds_to_next_round:
            games = self._draw(step, active)
            if games is None:
                self._finish(step)
            else:
                self._play_round(step, active, games)

    def _is_complete(self, active: list[Team]) -> bool:
        if sum(map(len, active)) < self.seats_per_table:
            return True
        if (planned := self.planned_rounds()) is not None:
            return self.round >= planned
        cards = [self.cards[team[0]] for team in active]
        numbers = {card.number for card in cards}
        return all(numbers <= {card.number, *card.opponents} for card in cards)

    def _draw(self, step: Step, active: list[Team]) -> list[list[Team]] | None:
        """The sides of each game. None if no round is left without a repeat."""
        if self.rounds:
            order = {rank.entrant_id: rank.place for rank in self.standings()}
            active = sorted(active, key=lambda team: order[team[0]])
        else:
            active = step.rng.sample(active, len(active))
        if not self._draws_pairs():
            return self._group(active)
        pairs = self._pairs(active)
        if pairs is None or not self.partners_change:
            return pairs
        return self._group([one + other for one, other in pairs])

    def _pairs(self, active: list[Team]) -> list[list[Team]] | None:
        teams, cards = self.teams, self.cards
        if self.planned_rounds() == pairing.rounds_for_all_to_meet(len(teams)):
            pairs = [[teams[a], teams[b]] for a, b in pairing.circle_pairs(len(teams), self.round)]
            return [pair for pair in pairs if all(team in active for team in pair)]

        fewest_byes = min(cards[team[0]].tally.byes for team in active)

        def have_met(one: Team, other: Team) -> bool:
            card = cards[one[0]]
            if not other:
                return card.tally.byes > fewest_byes
            met = card.partners if self.partners_change else card.opponents
            return cards[other[0]].number in met

        # An empty team stands for the bye.
        found = pairing.fresh_pairs([*active, []] if len(active) % 2 else active, have_met)
        return None if found is None else [[one, other] for one, other in found if other]

    def _group(self, teams: list[Team]) -> list[list[Team]]:
        cards, size = self.cards, len(self.sides)
        worst_first = teams[::-1]
        by_byes = sorted(worst_first, key=lambda team: sum(cards[id].tally.byes for id in team))
        resting = by_byes[: len(teams) % size]
        met = {id: Counter(card.opponents) for id, card in cards.items()}

        def meetings(one: Team, other: Team) -> int:
            return sum(met[a].get(cards[b].number, 0) for a in one for b in other)

        return pairing.fresh_groups([team for team in teams if team not in resting], size, meetings)

    def _play_round(self, step: Step, active: list[Team], games: list[list[Team]]) -> None:
        self.round += 1
        self.seconds_to_next_round = self.seconds_between_rounds
        for game in games:
            places = []
            drawn = step.rng.sample(game, len(game))
            for side, (team, seats) in enumerate(zip(drawn, self.sides, strict=True)):
                party = None if self.partners_change else side
                places += [Place(seat, id, 0, party) for seat, id in zip(seats, team, strict=True)]
                self._note_meeting(team, game)
            self.tables[self._seat(step, None, places, "round")].is_playing = True
        self.byes = [id for team in active for id in team if not self.entrants[id].table_id]
        for entrant_id in self.byes:
            self.cards[entrant_id].tally.byes += 1

    def _note_meeting(self, team: Team, game: list[Team]) -> None:
        cards = self.cards
        for entrant_id in team:
            card = cards[entrant_id]
            card.opponents += [cards[id].number for side in game if side != team for id in side]
            if self.partners_change:
                card.partners += [cards[id].number for id in team if id != entrant_id]
