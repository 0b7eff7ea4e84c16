"""Playing a seat with one function, through lost connections and restarts."""

import logging
import secrets
from typing import Any

import msgspec
import trio
from trio_websocket import WebSocketConnection

from realtime.client.botfile import Act, BadBot
from realtime.client.errors import ClientError, Refused, Unreachable
from realtime.client.retrying import Backoff
from realtime.client.seating import Place, table_path
from realtime.client.session import Session
from realtime.client.transport import Server

log = logging.getLogger(__name__)

# After this long with no message we ask for one, and after as long again we reconnect.
QUIET_SECONDS = 15.0

View = dict[str, Any]


async def play(
    server: Server, session: Session, place: Place, act: Act, hands: int | None = None
) -> View:
    """Answer prompts with `act` until the game ends, and return the last view.

    It also returns once `hands` more hands are over, the wallet cannot pay for another, or the
    seat or the table is gone. It does not leave the table. `act` runs in a thread.
    """
    player = _Player(session, place, act, hands)
    backoff = Backoff(session.patience)
    while True:
        try:
            async with server.open_socket(session.headers) as socket:
                backoff.reset()
                await player.follow(socket)
                return player.view
        except (Unreachable, Refused) as error:
            if backoff.is_fresh and not isinstance(error, Refused):
                log.info("The connection is lost. Trying again.")
            await backoff.wait_or_raise(error)


class _Player:
    def __init__(self, session: Session, place: Place, act: Act, hands: int | None) -> None:
        self._session = session
        self._place = place
        self._act = act
        self._hands = hands
        self.view: View = {}
        self._first_hand: int | None = None
        self._topped_up_after: int | None = None
        # Kept, so that a move lost with its connection is sent again and not decided again.
        self._move: dict[str, Any] = {}

    async def follow(self, socket: WebSocketConnection) -> None:
        await _send(socket, "JOIN", {"tableId": self._place.table_id, "views": True})
        while True:
            match await _receive(socket):
                case {"type": "SNAPSHOT" | "UPDATE", "payload": {"view": view} as payload}:
                    self.view = view
                    if self._is_done() or not await self._stay_in_play():
                        return
                    if "prompt" in payload:
                        await self._answer(socket, payload["prompt"])
                case {"type": "ERROR", "payload": {"code": "ILLEGAL_ACTION", "error": why}}:
                    raise BadBot(f"act returned {self._move['action']}, which is illegal: {why}")
                case {"type": "ERROR", "payload": {"code": "BAD_MESSAGE", "error": why}}:
                    raise BadBot(f"act returned what the server cannot read: {why}")
                case {"type": "JOIN_DENIED", "payload": {"reason": "error"}}:
                    raise Unreachable("The server cannot open the table.")
                case {"type": "JOIN_DENIED" | "LEFT"}:
                    return

    def _is_done(self) -> bool:
        table = self.view["table"]
        if self._first_hand is None:
            self._first_hand = table["hands"]
        enough = self._hands is not None and table["hands"] - self._first_hand >= self._hands
        return enough or table["finished"] or self.view["mySeat"] is None

    async def _answer(self, socket: WebSocketConnection, prompt: dict[str, Any]) -> None:
        turn = prompt["turn"]
        if self._move.get("turn") != turn:
            # The view is the bot's to change.
            view = msgspec.json.decode(msgspec.json.encode(self.view))
            action = await trio.to_thread.run_sync(self._act, view, prompt, abandon_on_cancel=True)
            if not isinstance(action, dict):
                raise BadBot(f"act must return an action, which is a dict, and not {action!r}.")
            self._move = {"tableId": self._place.table_id, "turn": turn, "action": action}
        try:
            await _send(socket, "ACT", self._move)
        except TypeError as error:
            raise BadBot(f"act returned something that is not JSON: {error}") from None

    async def _stay_in_play(self) -> bool:
        """At a table with chips, come back after time-outs and top a short stack up."""
        if self._place.buy_in is None or "places" not in self.view:
            return True
        table, mine = self.view["table"], self.view["places"][self.view["mySeat"]]
        if mine["sittingOut"]:
            await self._session.post(f"{table_path(self._place.table_id)}/sit-in")
        chips = mine["stack"] + mine["topUp"]
        at_stake = self.view["pot"] and mine["dealtIn"]
        if at_stake or chips >= table["settings"]["minBuyIn"]:
            return True
        if self._topped_up_after == table["hands"]:
            return True
        self._topped_up_after = table["hands"]
        body = {"tableId": self._place.table_id, "amount": self._place.buy_in - chips}
        try:
            await self._session.post("/api/deposit", body, once_as=secrets.token_hex())
        except Refused as error:
            # A 400 means that the stack has grown since this view.
            return error.status == 400
        return True


async def _send(socket: WebSocketConnection, type: str, payload: object) -> None:
    await socket.send_message(msgspec.json.encode({"type": type, "payload": payload}).decode())


async def _receive(socket: WebSocketConnection) -> Any:
    for asked in (False, True):
        if asked:
            await _send(socket, "PING", {})
        with trio.move_on_after(QUIET_SECONDS):
            return msgspec.json.decode(await socket.get_message())
    raise Unreachable("The server has gone quiet.")


async def leave(session: Session, table_id: str) -> None:
    """Give the seat up if the server is there to hear it. Chips go back to the wallet."""
    with trio.move_on_after(3, shield=True):
        try:
            await session.post(f"{table_path(table_id)}/leave")
        except ClientError as error:
            log.debug("Could not leave: %s", error)
