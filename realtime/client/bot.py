"""Playing a seat with one function, through lost connections and restarts."""

import logging
import secrets
from functools import partial
from typing import Any

from trio_websocket import ConnectionClosed
from websockets.frames import CloseCode

from realtime.client.botfile import Act, BadBot
from realtime.client.deciding import Decide, View, decide_strictly
from realtime.client.errors import ClientError, Refused, Unreachable
from realtime.client.messages import message, receive, send
from realtime.client.retrying import Backoff
from realtime.client.seating import Place, table_path
from realtime.client.session import Session
from realtime.client.transport import Socket, Sockets
from realtime.games.shorthand.reading import Reader

log = logging.getLogger(__name__)


async def play(
    server: Sockets, session: Session, place: Place, act: Act, hands: int | None = None
) -> View:
    """Answer prompts with `act` until the game ends, and return the last view.

    It also returns once `hands` more hands are over, the wallet cannot pay for another, or the
    seat or the table is gone. It does not leave the table. `act` runs in a thread.
    """
    return await play_with(server, session, place, partial(decide_strictly, act), hands)


async def play_with(
    server: Sockets, session: Session, place: Place, decide: Decide, hands: int | None = None
) -> View:
    return await _Player(session, place, decide, hands).run(server)


class _Player:
    def __init__(self, session: Session, place: Place, decide: Decide, hands: int | None) -> None:
        self._session = session
        self._place = place
        self._decide = decide
        self._hands = hands
        self._backoff = Backoff(session.patience)
        self._view: View = {}
        self._first_hand: int | None = None
        self._topped_up_after: int | None = None
        # Kept, so that a move lost with its connection is sent again and not decided again.
        self._move: dict[str, Any] = {}
        # The table's handle, and the turn that has been answered, since the last snapshot.
        self._handle = 0
        self._answered: int | None = None

    async def run(self, server: Sockets) -> View:
        while True:
            try:
                async with server.open_socket(self._session.headers) as socket:
                    await self._follow(socket)
                    return self._view
            except (Unreachable, Refused) as error:
                await self._backoff.wait_or_raise(error, aloud=True)

    async def _follow(self, socket: Socket) -> None:
        await send(socket, message("JOIN", tableId=self._place.table_id, lean=True))
        while True:
            match await _receive(socket):
                case {"type": "SNAPSHOT", "payload": snapshot}:
                    # Not as the socket opens: a server may be up while the table is not.
                    self._backoff.reset()
                    self._handle, self._answered = snapshot["handle"], None
                    reader = Reader(snapshot["view"], snapshot["shorthand"])
                    if not await self._react(socket, reader.view):
                        return
                case [_, *steps]:
                    has_ended = any(e["type"] == "TABLE_ENDED" for e in reader.follow(steps))
                    if not has_ended and not await self._react(socket, reader.view):
                        return
                case {"type": "ERROR", "payload": {"code": code, "error": why}}:
                    self._raise_unless_overtaken(code, why)
                case {"type": "LEFT", "payload": {"reason": "set_aside"}}:
                    raise Unreachable("The table has been set aside.")
                case {"type": "JOIN_DENIED" | "LEFT"}:
                    log.info("The seat or the table is gone.")
                    return

    async def _react(self, socket: Socket, view: View) -> bool:
        """Returns whether to play on."""
        self._view = view
        if self._is_done() or not await self._stay_in_play():
            return False
        if "prompt" in view and view["prompt"]["turn"] != self._answered:
            await self._answer(socket, view["prompt"]["turn"])
        return True

    def _raise_unless_overtaken(self, code: str, why: str) -> None:
        match code:
            case "STALE_TURN" | "NOT_SEATED" | "NOT_JOINED" | "PAUSED":
                # The table moved on while `act` ran, and other messages say how.
                return
            case "ILLEGAL_ACTION":
                raise BadBot(f"act returned {self._move['action']}, which is illegal: {why}")
            case "BAD_MESSAGE":
                raise BadBot(f"act returned what the server cannot read: {why}")
            case "RATE_LIMITED" | "TABLE_SET_ASIDE":
                raise Unreachable(why)
        raise ClientError(why)

    def _is_done(self) -> bool:
        table = self._view["table"]
        if self._first_hand is None:
            self._first_hand = table["hands"]
        enough = self._hands is not None and table["hands"] - self._first_hand >= self._hands
        return enough or table["finished"] or self._view["mySeat"] is None

    async def _answer(self, socket: Socket, turn: int) -> None:
        if self._move.get("turn") != turn:
            self._move = {"turn": turn, "action": await self._decide(self._view)}
        self._answered = turn
        try:
            await send(socket, [self._handle, turn, self._move["action"]])
        except (TypeError, UnicodeEncodeError, RecursionError) as error:
            raise BadBot(f"act returned something that is not JSON: {error}") from None

    async def _stay_in_play(self) -> bool:
        """At a table with chips, come back after time-outs and top a short stack up."""
        if self._view["table"]["status"] != "active" or "places" not in self._view:
            return True
        mine = self._view["places"][self._view["mySeat"]]
        try:
            if mine["sittingOut"]:
                await self._session.post(f"{table_path(self._place.table_id)}/sit-in")
            if self._place.buy_in and not (self._view["pot"] and mine["dealtIn"]):
                await self._top_up(mine["stack"] + mine["topUp"], self._place.buy_in)
        except Refused as error:
            if error.code == "INSUFFICIENT_FUNDS":
                log.info("The wallet cannot pay for more chips.")
                return False
            # These mean that the stack has grown, or the seat has gone, since this view.
            if error.status not in (400, 403, 404, 409):
                raise
        return True

    async def _top_up(self, chips: int, buy_in: int) -> None:
        table = self._view["table"]
        # Once a hand, since views from before a deposit may still be waiting to be read.
        if chips < table["settings"]["minBuyIn"] and self._topped_up_after != table["hands"]:
            self._topped_up_after = table["hands"]
            path = f"{table_path(self._place.table_id)}/buy-in"
            await self._session.post(path, {"amount": buy_in - chips}, once_as=secrets.token_hex())


async def _receive(socket: Socket) -> Any:
    try:
        return await receive(socket)
    except ConnectionClosed as closed:
        if closed.reason and closed.reason.code == CloseCode.MESSAGE_TOO_BIG:
            raise BadBot("act returned an action that is too large for the server.") from None
        raise
