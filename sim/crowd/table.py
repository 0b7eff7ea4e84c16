"""The requests that bots make about one table. Every answer goes to the witness."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

import trio

from realtime.client.errors import Refused
from realtime.client.seating import Place, SeatName, seat_held, sit, table_path
from realtime.client.session import Session
from sim import invariants
from sim.crowd.stage import Stage
from sim.invariants.secrecy import Json
from sim.invariants.tables import TableWitness, Viewer
from sim.scripts import Script

Result = TypeVar("Result")

POLL_SECONDS = 0.05


async def attempt(request: Awaitable[object], *tolerated: int) -> int:
    """The status of a request, with 200 for any success. Raises any other refusal."""
    try:
        await request
    except Refused as refusal:
        if refusal.status not in tolerated:
            raise
        return refusal.status
    return 200


async def together(calls: Sequence[Callable[[], Awaitable[Result]]]) -> list[Result]:
    """Start them all in one turn of the loop."""
    results: dict[int, Result] = {}

    async def run(index: int) -> None:
        results[index] = await calls[index]()

    async with trio.open_nursery() as nursery:
        for index in range(len(calls)):
            nursery.start_soon(run, index)
    return [results[index] for index in range(len(calls))]


class DrivenTable:
    def __init__(self, stage: Stage, script: Script, host: Session) -> None:
        self._stage = stage
        self.script = script
        self.host = host
        self.id = stage.new_name(host)
        self.path = table_path(self.id)
        self.witness = TableWitness(stage.findings, self.id, script.secrecy)
        self.seated: dict[Session, Viewer] = {}
        self.last_command_at: dict[str, float] = {}
        self.leavers = 0
        # Everybody who has asked for a seat. One who stopped waiting for the answer may have it.
        self._comers: dict[Session, None] = {}

    async def create(self, **settings: object) -> Json:
        """Returns all the settings that it asked for."""
        body = self.script.creation(self.id, self._stage.style)
        body["settings"] |= settings
        await self.once(self.host.post(self.script.creation_path, body), 409)
        if not self.script.chips:
            self._seat(self.host, self.script.seats[0], None)
        return dict(body["settings"])

    async def once(self, request: Awaitable[object], if_repeated: int) -> None:
        """For a request that is refused if a first try, whose answer was lost, went through."""
        await attempt(request, *([if_repeated] if self._stage.patience else []))

    async def do(self, player: Session, action: str, body: Json | None = None) -> Any:
        answer = await player.post(f"{self.path}/{action}", body)
        self.last_command_at[player.player_id] = trio.current_time()
        return answer

    def free_seats(self) -> list[SeatName]:
        taken = [viewer.seat for viewer in self.seated.values()]
        return [seat for seat in self.script.seats if seat not in taken]

    async def link(self, kind: str = "join") -> str:
        token: str = (await self.do(self.host, f"{kind}-link"))["token"]
        return token

    async def sit(
        self, player: Session, seat: SeatName, link: str | None = None, chips: int | None = None
    ) -> None:
        place, leaps = Place(self.id, seat, chips or self.script.buy_in), self._stage.leaps
        self._comers[player] = None
        try:
            await sit(player, place, link, self._stage.new_name(player))
        except Refused:
            # Days later, the server no longer knows a repeated deposit for what it is.
            if leaps == self._stage.leaps or await seat_held(player, self.id) != seat:
                raise
        self._seat(player, seat, link)

    async def deposit(self, player: Session, amount: int) -> None:
        key = self._stage.new_name(player)
        await player.post(f"{self.path}/buy-in", {"amount": amount}, once_as=key)

    async def leave(self, player: Session, viewer: Viewer) -> None:
        viewer.going = True
        self.leavers += viewer.seat is not None
        await self.once(self.do(player, "leave"), 409)
        self.seated.pop(player, None)

    async def look(self, player: Session, viewer: Viewer) -> Json:
        seen = self.witness.seq
        view: Json = await player.get(f"{self.path}/state")
        self.witness.view(viewer, view, seen)
        return view

    async def terminate(self) -> None:
        """End it now. With chips at stake that waits for the hand, so everybody leaves it."""
        if await self.ask_to_end():
            self.leavers += 1
            for player in self._comers:
                await attempt(self.do(player, "leave"), 404, 409)
            if not await self.has_ended_within(self._stage.stuck_seconds):
                self.witness.violate(
                    invariants.NOT_STUCK, "everybody has left, and it has not ended"
                )

    async def ask_to_end(self) -> bool:
        """True if the end waits for the hand or match."""
        self.witness.closing = True
        try:
            return bool((await self.do(self.host, "terminate")).get("pending"))
        except Refused as refusal:
            if refusal.status != 404 or not self._stage.patience:
                raise
            return False

    async def has_ended_within(self, seconds: float) -> bool:
        with trio.move_on_after(seconds):
            while await attempt(self.host.get(f"{self.path}/state"), 404) == 200:
                await trio.sleep(POLL_SECONDS + self._stage.think_seconds)
            return True
        return False

    def _seat(self, player: Session, seat: SeatName, link: str | None) -> None:
        viewer = self.seated[player] = Viewer(player.player_id, seat)
        self.witness.granted(viewer, link)
