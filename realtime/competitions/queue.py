"""The queue: players ask for a game, get a table, and are rated by what happens there."""

import contextlib
import math
from collections import deque
from functools import partial
from typing import Literal

import msgspec
import trio

from realtime.competitions.games import new_game, queue_games
from realtime.competitions.ratings import Ratings, own_ladder, rate
from realtime.competitions.rules.matching import Lines, Party
from realtime.competitions.tables import ControlledTables, Decided
from realtime.engine.engine import Engine
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import ServerMessage
from realtime.table.formats.fixture import Fixture
from realtime.table.reports import GameDecided
from realtime.table.state import Table, TableRecord

MAX_TICKETS, TICKETS_PER_ADDRESS = 20_000, 200
BOTS_OFFERED_SECONDS = 30
# With no socket and no request for this long, somebody has stopped waiting.
LAPSE_SECONDS = 30
RETRY_SECONDS = 2
ABSENCE_SECONDS = 120
MOST_TABLES_OF_A_BOT = 8
# Bots ask again the moment that a game ends, and would otherwise meet nobody but each other.
BOTS_REMATCH_SECONDS = 10
# Every other table's moves wait for the commit that these go in.
TABLES_PER_COMMIT, SEARCHES_PER_COMMIT = 4, 32


class QueueStatus(ServerMessage, omit_defaults=False):
    """Where a player stands in the queue."""

    type = "QUEUE"
    status: Literal["idle", "waiting", "waiting_for_partner", "matched"] = "idle"
    game_type: str | None = None
    table_id: str | None = None
    partner_id: str | None = None
    waited_seconds: int = 0
    bots_offered: bool = False
    rated: bool | None = None


class QueueInvite(ServerMessage):
    """A friend waits in the queue for the player to name them as partner too."""

    type = "QUEUE_INVITE"
    game_type: str
    player_id: str
    username: str


class Ticket(msgspec.Struct, gc=False):
    game_type: str
    address: str
    partner_id: str | None
    # These start afresh after a restart.
    since: float
    seen_at: float
    asked_at: float = -math.inf
    bots_offered: bool = False
    # None while a partner is awaited.
    party: Party | None = None
    meets_bots: bool = False


class Queue:
    def __init__(self, runtime: Runtime, players: Players, engine: Engine) -> None:
        self._runtime = runtime
        self._engine = engine
        self._roster = players.roster
        self._friends = players.friends
        self._tables = ControlledTables(runtime, engine)
        self._stored = Records(runtime.journal, "ticket", Ticket)
        self._room = runtime.pool("queue places", share=TICKETS_PER_ADDRESS, total=MAX_TICKETS)
        self.ratings = Ratings(runtime, players.roster)
        self.lines = {name: Lines(sides) for name, sides in queue_games(engine.games).items()}
        self.tickets: dict[str, Ticket] = {}
        self.timers: Deadlines[str] = Deadlines(trio.current_time, self._look_for_game)
        self._searches = 0
        # The number of the commit that each of the latest tables was opened in.
        self._opened_in: deque[int] = deque(maxlen=TABLES_PER_COMMIT)
        for player_id, ticket in list(self._stored.items()):
            if ticket.game_type in self.lines:
                self._add(
                    player_id,
                    ticket.game_type,
                    ticket.address,
                    ticket.partner_id,
                    ticket.meets_bots,
                )
            else:
                self._stored.delete(player_id)

    async def run(self) -> None:
        await self.timers.run(self._give_way)

    def status(self, player_id: str) -> QueueStatus:
        """Asking shows that the player is still waiting."""
        if ticket := self.tickets.get(player_id):
            ticket.seen_at = ticket.asked_at = trio.current_time()
            return _status_of(ticket)
        for table in self._games_of(player_id):
            assert isinstance(table.format, Fixture)
            is_rated = all(place.entrant_id for place in table.format.places.values())
            return QueueStatus("matched", table.game_type, table.id, rated=is_rated)
        return QueueStatus()

    def join(
        self,
        player_id: str,
        address: str,
        game_type: str,
        partner_id: str | None,
        *,
        meets_bots: bool = False,
        most_tables: int = 1,
    ) -> None:
        """It does nothing for a player who is in `most_tables` of the queue's games."""
        if partner_id and len(self.lines[game_type].sides[0]) < 2:
            raise Refusal(400, "INVALID_PARTNER", f"{game_type} is not played in pairs.")
        player = self._roster[player_id]
        if partner_id and self._roster[partner_id].person_id == player.person_id:
            message = "One person would see both hands, so that pair cannot play a rated game."
            raise Refusal(400, "INVALID_PARTNER", message)
        if most_tables > 1 and not player.is_bot:
            raise Refusal(400, "ONLY_FOR_BOTS", "Only a bot's key may ask for several tables.")
        old, wish = self.tickets.get(player_id), (game_type, partner_id, meets_bots)
        is_repeat = old and (old.game_type, old.partner_id, old.meets_bots) == wish
        if is_repeat or len(self._games_of(player_id)) >= most_tables:
            return
        self._engine.index.check_room_for(player_id)
        self._engine.index.tables.check(address)
        if old is None:
            self._room.check(address)
        self.leave(player_id)
        ticket = self._add(player_id, game_type, address, partner_id, meets_bots)
        ticket.asked_at = ticket.since
        self._stored.put(player_id, ticket)
        if partner_id and not ticket.party and self._friends.are_friends(player_id, partner_id):
            invite = QueueInvite(game_type, player_id, player.username)
            self._runtime.hub.tell(partner_id, invite)
        if self._commit_is_full():
            self.timers.set(player_id, trio.current_time())
        else:
            self._look_for_game(player_id)

    def leave(self, player_id: str) -> None:
        """A partner goes back to waiting for them."""
        if ticket := self.tickets.pop(player_id, None):
            self._room.remove(ticket.address)
            self._stored.delete(player_id)
            self.timers.cancel(player_id)
            if ticket.party:
                self.lines[ticket.game_type].remove(ticket.party)
                if ticket.partner_id:
                    self.tickets[ticket.partner_id].party = None

    def part(self, blocker_id: str, blocked_id: str) -> None:
        """Somebody who blocks their partner stops waiting with them."""
        if (ticket := self.tickets.get(blocker_id)) and ticket.partner_id == blocked_id:
            self.leave(blocker_id)

    def play_bots(self, player_id: str) -> None:
        ticket = self.tickets.get(player_id)
        if ticket and ticket.party and ticket.bots_offered:
            self._engine.index.tables.check(ticket.address)
            self._open_table(ticket, [ticket.party])
        elif not self._games_of(player_id):
            message = f"Bots are offered after {BOTS_OFFERED_SECONDS} seconds in the queue."
            raise Refusal(409, "BOTS_NOT_OFFERED", message)

    def hear(self, table: TableRecord, game: GameDecided) -> None:
        results = {id: result for side in game.sides for id, result in side.items()}
        persons = [self._roster[id].person_id for id in results if id in self._roster]
        is_public = len(set(persons)) == len(persons)
        ladder = table.game_type if is_public else own_ladder(table.game_type)
        before = {id: self.ratings.of(id, ladder) for id in results}
        after = rate(before, game.sides, is_public=is_public) if game.among_people else {}
        for player_id, result in results.items():
            decided = Decided(None, table.id, result, game.by_forfeit)
            # Somebody who left early may have been removed since.
            if player_id in after and player_id in self._roster:
                self.ratings.set(player_id, ladder, after[player_id])
                decided.rating = round(after[player_id].mean)
                decided.change = decided.rating - round(before[player_id].mean)
            self._runtime.hub.tell(player_id, decided)

    def _commit_is_full(self) -> bool:
        return self._opened_in.count(self._runtime.journal.batch_number) == TABLES_PER_COMMIT

    async def _give_way(self) -> None:
        """A commit needs the GIL for each row, so it crawls while the loop is kept busy."""
        self._searches += 1
        if self._commit_is_full() or self._searches >= SEARCHES_PER_COMMIT:
            self._searches = 0
            await self._runtime.journal.committed()

    def _tables_of(self, player_id: str) -> list[Table]:
        tables = self._engine.index.of(player_id)
        return [t for t in tables if t.controller == "queue" and t.seat_of(player_id) is not None]

    def _games_of(self, player_id: str) -> list[Table]:
        return [table for table in self._tables_of(player_id) if not table.finished]

    def _add(
        self, player_id: str, game_type: str, address: str, partner_id: str | None, meets_bots: bool
    ) -> Ticket:
        now = trio.current_time()
        ticket = self.tickets[player_id] = Ticket(game_type, address, partner_id, now, now)
        ticket.meets_bots = meets_bots
        self._room.add(address)
        self.timers.set(player_id, now + RETRY_SECONDS)
        theirs = self.tickets.get(partner_id or "")
        if partner_id is None:
            self._line_up(game_type, (player_id,))
        elif theirs and (theirs.partner_id, theirs.game_type) == (player_id, game_type):
            theirs.since = now
            self._line_up(game_type, (partner_id, player_id))
        return ticket

    def _line_up(self, game_type: str, players: tuple[str, ...]) -> None:
        total = sum(self.ratings.of(player_id, game_type).mean for player_id in players)
        owners = [self._roster[player_id].owner_id for player_id in players]
        party = Party(
            total / len(players),
            players,
            has_bot=any(owners),
            meets_bots=all(self.tickets[player_id].meets_bots for player_id in players),
            owner_id=owners[0] if len(players) == 1 else None,
        )
        self.lines[game_type].add(party)
        for player_id in players:
            self.tickets[player_id].party = party

    def _look_for_game(self, player_id: str) -> None:
        ticket, now, hub = self.tickets[player_id], trio.current_time(), self._runtime.hub
        if hub.clients_of(player_id):
            ticket.seen_at = now
        if now > ticket.seen_at + LAPSE_SECONDS:
            self.leave(player_id)
            return
        self.timers.set(player_id, now + RETRY_SECONDS)
        if ticket.party is None:
            return
        waited, parties = now - ticket.since, None
        if all(map(self._is_here, ticket.party.players)):
            just_met: set[str | None] = set()
            if ticket.party.has_bot and waited < BOTS_REMATCH_SECONDS:
                just_met.update(*(table.seat_ids() for table in self._tables_of(player_id)))
            cannot_join = partial(self._cannot_join, just_met)
            lines = self.lines[ticket.game_type]
            parties = lines.find_game(ticket.party, waited, cannot_join, self._is_one_person)
        if parties and self._engine.index.tables.has_room(ticket.address):
            with contextlib.suppress(Refusal):
                self._open_table(ticket, parties)
        elif waited >= BOTS_OFFERED_SECONDS and not ticket.bots_offered:
            ticket.bots_offered = True
            hub.tell(player_id, _status_of(ticket))

    def _is_here(self, player_id: str) -> bool:
        """Somebody whose socket has closed keeps their ticket a while, but would lose a game."""
        has_asked = trio.current_time() <= self.tickets[player_id].asked_at + LAPSE_SECONDS
        return has_asked or bool(self._runtime.hub.clients_of(player_id))

    def _cannot_join(self, just_met: set[str | None], player_id: str, chosen_id: str) -> bool:
        """To block somebody is to block their bots too."""
        ones, others = ({id, self._roster[id].person_id} for id in (player_id, chosen_id))
        is_blocked = any(self._friends.blocked_either_way(a, b) for a in ones for b in others)
        return is_blocked or player_id in just_met or not self._is_here(player_id)

    def _is_one_person(self, player_id: str, other_id: str) -> bool:
        return self._roster[player_id].person_id == self._roster[other_id].person_id

    def _open_table(self, ticket: Ticket, parties: list[Party]) -> None:
        runtime, line = self._runtime, self.lines[ticket.game_type].people
        game = new_game(self._engine.games[ticket.game_type], {})
        places = line.places(parties, runtime.rng)
        name = "Rated game" if all(place.entrant_id for place in places) else "Game with bots"
        format = Fixture(absence_seconds=ABSENCE_SECONDS)
        table = self._tables.new(runtime.new_id(), name, ticket.address, game, format, None)
        for party in parties:
            for player_id in party.players:
                self.leave(player_id)
        self._tables.seat(table, places, "matched")
        self._opened_in.append(runtime.journal.batch_number)


def _status_of(ticket: Ticket) -> QueueStatus:
    return QueueStatus(
        "waiting" if ticket.party else "waiting_for_partner",
        ticket.game_type,
        partner_id=ticket.partner_id,
        waited_seconds=int(trio.current_time() - ticket.since),
        bots_offered=ticket.bots_offered and ticket.party is not None,
    )
