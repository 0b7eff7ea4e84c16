"""From a table's address to a seat, and away again."""

import logging
import secrets
from typing import Any, NamedTuple
from urllib.parse import quote

import trio

from realtime.client.addresses import Address
from realtime.client.errors import ClientError, Refused
from realtime.client.session import Session

log = logging.getLogger(__name__)

SeatName = str | int

# What a bot brings unless told otherwise, within the table's limits.
USUAL_BUY_IN = 1000
LEAVING_SECONDS = 3.0


class Place(NamedTuple):
    table_id: str
    seat: SeatName
    # The chips that it brought, at a table that has them.
    buy_in: int | None = None


def table_path(table_id: str) -> str:
    return f"/api/tables/{quote(table_id, safe='')}"


async def take_seat(
    session: Session, where: str, seat: SeatName | None = None, buy_in: int | None = None
) -> Place:
    """Sit by any address of a table, in `seat` or the first that is free."""
    table, token = await _find(session, Address.of_table(where))
    table_id = table["tableId"]
    buy_in = _buy_in(table["settings"], buy_in) if table["status"] == "active" else None
    if (held := await seat_held(session, table_id)) is not None:
        return Place(table_id, held, buy_in)
    refusal: ClientError = ClientError("Every seat is taken.")
    for name in _wanted_seats(table["seats"], seat):
        try:
            await sit(session, Place(table_id, name, buy_in), token, secrets.token_hex())
            return Place(table_id, name, buy_in)
        except Refused as error:
            # Somebody else may have taken this seat since we looked.
            if error.status != 409:
                raise
            refusal = error
    raise refusal


async def sit(session: Session, place: Place, token: str | None, key: str) -> None:
    """Take one particular seat, or raise `Refused`. `key` must be new for each call."""
    if place.buy_in is not None:
        body = {"seat": place.seat, "amount": place.buy_in, "token": token}
        await session.post(f"{table_path(place.table_id)}/buy-in", body, once_as=key)
        return
    path = f"/api/tables/join-link/{token}" if token else f"{table_path(place.table_id)}/sit"
    try:
        await session.post(path, {"seat": place.seat})
    except Refused as error:
        # An earlier try, whose answer was lost, may be what spent the link or started the game.
        retried = session.patience and error.status in (409, 410)
        if not (retried and await seat_held(session, place.table_id) == place.seat):
            raise


async def leave(session: Session, table_id: str) -> None:
    """Give the seat up if the server is there to hear it. Chips go back to the wallet."""
    with trio.move_on_after(LEAVING_SECONDS, shield=True) as waiting:
        try:
            await session.post(f"{table_path(table_id)}/leave")
        except ClientError as error:
            already_gone = isinstance(error, Refused) and error.status in (404, 409)
            if not already_gone:
                log.warning("Could not leave the table: %s", error)
    if waiting.cancelled_caught:
        log.warning("Could not leave the table: the server does not answer.")


async def seat_held(session: Session, table_id: str) -> SeatName | None:
    try:
        seat: SeatName | None = (await session.get(f"{table_path(table_id)}/state"))["mySeat"]
    except Refused as error:
        if error.status != 403:
            raise
        return None
    return seat


async def _find(session: Session, address: Address) -> tuple[dict[str, Any], str | None]:
    """What is known of the table, and the token that seats somebody there, if any."""
    by_link = f"/api/tables/join-link/{address.id}"
    if address.kind == "join":
        return await session.get(by_link), address.id
    if address.kind == "spectate":
        return await session.get(f"/api/tables/spectator-link/{address.id}"), None
    try:
        return await _look_at(session, address.id), None
    except Refused as error:
        if error.status != 404 or address.kind != "bare":
            raise
        # A table's id, an invite's id and a token all look alike.
        for invite in (await session.get("/api/invites"))["invites"]:
            if invite["inviteId"] == address.id.lower():
                return await _look_at(session, invite["tableId"]), None
        try:
            return await session.get(by_link), address.id
        except Refused:
            raise error from None


async def _look_at(session: Session, table_id: str) -> dict[str, Any]:
    """The same facts as a link's preview gives."""
    path = table_path(table_id)
    try:
        view = await session.get(f"{path}/state")
    except Refused as error:
        if error.status != 403:
            raise
        await session.post(f"{path}/arrive")
        try:
            view = await session.get(f"{path}/state")
        finally:
            # Or a bot that then gets no seat would keep one of the observers' few places.
            await leave(session, table_id)
    seats = view["seats"] if "seats" in view else view["playerNames"]
    return {**view["table"], "tableId": view["tableId"], "seats": seats}


def _buy_in(settings: dict[str, Any], wanted: int | None) -> int:
    chips = USUAL_BUY_IN if wanted is None else wanted
    nearest: int = max(settings.get("minBuyIn", 1), min(chips, settings.get("maxBuyIn", chips)))
    if wanted is not None and wanted != nearest:
        bound = "at least" if wanted < nearest else "at most"
        raise ClientError(f"The buy-in at this table is {bound} {nearest} chips.")
    return nearest


def _wanted_seats(seats: dict[str, Any] | list[Any], wanted: SeatName | None) -> list[SeatName]:
    named: dict[Any, Any] = seats if isinstance(seats, dict) else dict(enumerate(seats))
    if wanted is None:
        return [name for name, occupant in named.items() if occupant is None]
    if found := [name for name in named if str(name).lower() == str(wanted).strip().lower()]:
        return found
    raise ClientError(f"This table has no seat {wanted}. It has {', '.join(map(str, named))}.")
