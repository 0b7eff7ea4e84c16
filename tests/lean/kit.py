"""A lean client for tests, beside a batch socket that says which events it should get."""

import msgspec

from realtime.games.shorthand.reading import Reader
from tests.support.tables import events_of


class Follower:
    def __init__(self, table, user):
        self.table, self.user = table, user
        self.socket = self.reader = self.handle = None
        self.events, self.notices = [], []

    @property
    def view(self):
        return self.reader.view

    async def join(self):
        resume = {"since": self.view["seq"]} if self.reader else {}
        self.socket, self.witness = await self.user.connect(), await self.user.connect()
        self.reader, self.events = None, []
        self._read(await self.socket.send("JOIN", tableId=self.table.id, lean=True, **resume))
        await self.witness.send("JOIN", tableId=self.table.id, batch=True)
        await self.catch_up()
        await self.witness.take()
        self.events = []
        return self

    async def close(self):
        await self.socket.close()
        await self.witness.close()

    async def catch_up(self):
        """Returns the events that have come since the last check."""
        self._read(await self.socket.take())
        return self.events

    async def check(self):
        """Returns whether it is still in the room."""
        events, self.events = await self.catch_up(), []
        if self.reader is None:
            return False
        told = events_of(await self.witness.take())
        assert events == [event for event in told if event["type"] != "TABLE_UPDATED"]
        assert strictly(self.view) == strictly(await self.table.state(self.user))
        return True

    def answer(self, action, turn=None):
        turn = self.view["prompt"]["turn"] if turn is None else turn
        self.socket.send_raw([self.handle, turn, action])

    def _read(self, messages):
        for message in messages:
            if isinstance(message, list):
                assert message[0] == self.handle
                self.events += self.reader.follow(message[1:])
                continue
            self.notices.append(message)
            if message["type"] == "SNAPSHOT":
                snapshot = message["payload"]
                self.handle = snapshot["handle"]
                self.reader = Reader(snapshot["view"], snapshot["shorthand"])
            elif message["type"] == "LEFT":
                self.reader = None


def strictly(value):
    """Python holds that True == 1; JSON does not."""
    return msgspec.json.encode(value, order="sorted").decode()
