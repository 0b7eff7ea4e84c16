"""A bot that stays online: in the queue, in competitions, and at any number of tables."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import trio

from realtime.client.addresses import Address
from realtime.client.bot import play_with
from realtime.client.deciding import Decide
from realtime.client.entering import Entry
from realtime.client.errors import ClientError, Refused, Unreachable
from realtime.client.messages import receive
from realtime.client.retrying import Backoff, is_outage
from realtime.client.seating import LEAVING_SECONDS, Place, SeatName, leave, take_seat
from realtime.client.session import Session
from realtime.client.tasks import open_tasks
from realtime.client.transport import Sockets
from realtime.table.state import NO_HOST

log = logging.getLogger(__name__)

# News comes on the socket. This is for what is not told there, such as a ticket that has lapsed.
LOOK_SECONDS = 300.0
RETRY_SECONDS = 5.0
_NEWS = ("SEATED", "GAME_DECIDED", "PLACED", "COMPETITION_CANCELLED")


@dataclass(frozen=True)
class Plans:
    """What a bot has come to do."""

    # A game's name, and how many of its games to be in at once.
    queue: str | None = None
    queue_tables: int = 1
    enter: Sequence[str] = ()
    join: Sequence[str] = ()
    # For each table in `join`.
    seat: SeatName | None = None
    buy_in: int | None = None
    hands: int | None = None


async def stay(server: Sockets, session: Session, decide: Decide, plans: Plans) -> None:
    """Carry the plans out. With a queue among them, that goes on until it is cancelled.

    It then leaves the queue, and the tables that it joined. It keeps its seats in games of the
    queue and of competitions, where leaving is a loss, and takes them up at the next call.
    """
    await _Stay(server, session, decide, plans).run()


class _Stay:
    """It keeps no record of where it should be, but asks the server after any news or mishap."""

    def __init__(self, server: Sockets, session: Session, decide: Decide, plans: Plans) -> None:
        self._server = server
        self._session = session
        self._decide = decide
        self._plans = plans
        self._entries: list[Entry] = []
        self._joined: dict[str, Place] = {}
        self._playing: set[str] = set()
        self._news = trio.Event()

    async def run(self) -> None:
        plans, session = self._plans, self._session
        try:
            for link in plans.enter:
                self._entries.append(await Entry.make(session, Address.of_competition(link)))
            for where in plans.join:
                place = await take_seat(session, where, plans.seat, plans.buy_in)
                self._joined[place.table_id] = place
                log.info("Seated at %s, at table %s.", place.seat, place.table_id)
            async with open_tasks() as tasks:
                tasks.start_soon(self._listen)
                await self._keep_looking(tasks)
                tasks.cancel_scope.cancel()
        finally:
            await self._go()

    async def _keep_looking(self, tasks: trio.Nursery) -> None:
        while True:
            self._news, wait = trio.Event(), RETRY_SECONDS
            with _outliving_mishaps():
                await self._look(tasks)
                if not any(entry.is_league for entry in self._entries):
                    wait = LOOK_SECONDS
            if not (self._plans.queue or self._entries or self._joined):
                return
            with trio.move_on_after(wait):
                await self._news.wait()

    async def _look(self, tasks: trio.Nursery) -> None:
        """Tables first, since clocks may be running there."""
        plans, session = self._plans, self._session
        rows = (await session.get("/api/player/tables"))["tables"]
        seated = {row["tableId"]: row for row in rows if row["mySeat"] is not None}
        self._joined = {id: place for id, place in self._joined.items() if id in seated}
        for table_id, row in seated.items():
            is_given = row["hostPlayerId"] == NO_HOST and (plans.queue or plans.enter)
            is_wanted = table_id in self._joined or (is_given and not row["finished"])
            if is_wanted and table_id not in self._playing:
                self._playing.add(table_id)
                tasks.start_soon(
                    self._play, self._joined.get(table_id, Place(table_id, row["mySeat"]))
                )
        if plans.queue:
            await session.post(
                "/api/queue", {"gameType": plans.queue, "tables": plans.queue_tables}
            )
        self._entries = [entry for entry in self._entries if await entry.go_on()]

    async def _play(self, place: Place) -> None:
        table_id, is_finished = place.table_id, False
        with _outliving_mishaps():
            hands = self._plans.hands if table_id in self._joined else None
            view = await play_with(self._server, self._session, place, self._decide, hands)
            is_finished = bool(view) and view["table"]["finished"]
            if table_id in self._joined:
                # After a whole game the seat stays ours, so that the result keeps its name.
                if not is_finished:
                    await leave(self._session, table_id)
                self._joined.pop(table_id, None)
                log.info("The bot has stopped playing at table %s.", table_id)
                self._news.set()
        if not is_finished:
            # If the seat is still ours, or ours again, the next look finds it.
            await trio.sleep(RETRY_SECONDS)
            self._news.set()
        self._playing.remove(table_id)

    async def _listen(self) -> NoReturn:
        """This socket is also what shows the queue that the bot is here."""
        backoff = Backoff(self._session.patience)
        while True:
            with _outliving_mishaps():
                try:
                    async with self._server.open_socket(self._session.headers) as socket:
                        log.info("Online.")
                        backoff.reset()
                        self._news.set()
                        while True:
                            self._hear(await receive(socket))
                except (Unreachable, Refused) as error:
                    await backoff.wait_or_raise(error, aloud=True)
                    continue
            await trio.sleep(RETRY_SECONDS)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] in _NEWS:
            self._news.set()
        if message["type"] == "GAME_DECIDED":
            game = message["payload"]
            rated = game["rating"] is not None
            rating = f" Rating {game['rating']} ({game['change']:+})." if rated else ""
            log.info("%s at table %s.%s", game["result"].capitalize(), game["tableId"], rating)

    async def _go(self) -> None:
        if self._plans.queue:
            waiting = trio.move_on_after(LEAVING_SECONDS, shield=True)
            with waiting, contextlib.suppress(ClientError):
                await self._session.delete("/api/queue")
        for table_id in self._joined:
            await leave(self._session, table_id)


@contextlib.contextmanager
def _outliving_mishaps() -> Iterator[None]:
    """Only lost patience, or a refusal that time will not change, ends a stay."""
    try:
        yield
    except ClientError as error:
        # An outage comes this far only once it has been waited out for as long as patience allows.
        if is_outage(error) or (isinstance(error, Refused) and error.is_final):
            raise
        log.warning("%s. Trying again.", str(error).removesuffix("."))
