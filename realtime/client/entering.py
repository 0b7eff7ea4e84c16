"""A bot's entry in one competition."""

import logging
from typing import Any, Self

from realtime.client.addresses import Address
from realtime.client.errors import Refused
from realtime.client.seating import leave
from realtime.client.session import Session

log = logging.getLogger(__name__)


class Entry:
    def __init__(self, session: Session, path: str, view: dict[str, Any]) -> None:
        self._session = session
        self._path = path
        self._name = view["name"]
        # Nobody gives out a league's seats, or tells of them, so a bot has to keep looking.
        self.is_league = view["format"] == "league"

    @classmethod
    async def make(cls, session: Session, address: Address) -> Self:
        """Enter, unless an earlier run has."""
        path = f"/api/competitions/{address.id}"
        view = await session.get(f"{path}?limit=0")
        if view["me"] is None or (view["me"]["out"] and view["format"] == "league"):
            view = await session.post(f"{path}/enter", {"token": address.entry_token})
        log.info("Entered in %s.", view["name"])
        return cls(session, path, view)

    async def go_on(self) -> bool:
        """Returns whether there is more to play."""
        try:
            view = await self._session.get(f"{self._path}?limit=0")
        except Refused as error:
            if not (error.is_final and error.status == 404):
                raise
            log.info("%s is gone.", self._name)
            return False
        me = view["me"]
        if view["status"] == "cancelled":
            log.info("%s is cancelled.", self._name)
        elif me is None:
            log.info("The bot is no longer entered in %s.", self._name)
        elif view["status"] == "finished" or me["out"]:
            log.info("Place %s of %d in %s.", me["place"], view["entrants"], self._name)
        else:
            if self.is_league and view["status"] == "running":
                await self._sit_in_league(view)
            return True
        return False

    async def _sit_in_league(self, view: dict[str, Any]) -> None:
        """All bots make for the first table that waits, or each might wait at one of its own."""
        waiting = [table["tableId"] for table in view["tables"] if table["status"] == "waiting"]
        mine = view["myTableId"]
        if mine is not None and mine not in waiting[1:]:
            return
        try:
            if mine is not None:
                await leave(self._session, mine)
            await self._session.post(f"{self._path}/play", {"tableId": next(iter(waiting), None)})
        except Refused as error:
            # Somebody else was quicker, or the league has been paused.
            if error.status not in (404, 409):
                raise
