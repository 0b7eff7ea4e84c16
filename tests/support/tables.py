"""Short ways to set tables up and play at them, through the API."""

from random import Random

import trio.testing

from realtime.games.actions import random_action

SEATS = ("north", "east", "south", "west")
POKER = {
    "smallBlind": 1,
    "bigBlind": 2,
    "minBuyIn": 50,
    "maxBuyIn": 200,
    "maxPlayers": 6,
    "rakePercent": 5,
    "rakeCap": 4,
    "rakeMinPot": 0,
    "rakeRequiresFlop": True,
    "turnTimeSec": 30,
    "turnTimerEnabled": False,
}
ARENA = {
    "minBuyIn": 50,
    "maxBuyIn": 200,
    "maxPlayers": 4,
    "rakePercent": 5,
    "rakeCap": 4,
    "turnTimeSec": 30,
    "turnTimerEnabled": False,
    "scoreTarget": 40,
}


class TableHandle:
    def __init__(self, id, host):
        self.id, self.host = id, host
        self.path = f"/api/tables/{id}"
        self.users = [host]

    async def do(self, user, action, /, **body):
        return await user.post(f"{self.path}/{action}", body)

    async def state(self, user=None):
        return (await (user or self.host).get(f"{self.path}/state")).ok()

    async def link(self, kind="join"):
        return (await self.do(self.host, f"{kind}-link")).ok()["token"]

    async def deposit(self, user, amount=100, **more):
        return await user.post("/api/deposit", {"tableId": self.id, "amount": amount, **more})

    async def watch(self, user, **options):
        """A socket that has joined the room, with the answer to its JOIN already taken."""
        socket = await user.connect()
        answer = await socket.send("JOIN", tableId=self.id, **options)
        assert answer[0]["type"] == "JOINED", answer
        return socket

    async def due(self):
        """A user who holds a prompt, and their view; or None."""
        await trio.testing.wait_all_tasks_blocked()
        for user in self.users:
            answer = await user.get(f"{self.path}/state")
            if "prompt" in answer.json:
                return user, answer.json
        return None

    async def step(self, choose=None, rng=None):
        """Make one move for whoever is due. Returns whether anybody was."""
        if (found := await self.due()) is None:
            return False
        user, view = found
        action = (choose or sensible)(view, rng or Random(view["seq"]))
        (await self.do(user, "act", turn=view["prompt"]["turn"], action=action)).ok()
        return True

    async def play(self, moves=100_000, choose=None):
        """Play until nobody is due, or for so many moves."""
        for _ in range(moves):
            if not await self.step(choose):
                return


def at_random(view, rng):
    return random_action(view["prompt"]["legal"], rng)


def sensible(view, rng):
    """Bids that are always set, so that a game of Spades ends soon; otherwise anything."""
    bid = {"type": "bid", "bid": 13 if view["mySeat"] in ("north", "south") else 1}
    return bid if bid in view["prompt"]["legal"] else at_random(view, rng)


async def waiting_table(server, host=None, **options):
    host = host or await server.guest()
    return TableHandle((await host.post("/api/tables", options)).ok()["tableId"], host)


async def spades_table(server, humans=4, **options):
    """A game that has just started. Bots have the seats past `humans`."""
    table = await waiting_table(server, **options)
    for seat in SEATS[1:humans]:
        table.users.append(await server.guest())
        (await table.do(table.users[-1], "sit", seat=seat)).ok()
    for seat in SEATS[humans:]:
        (await table.do(table.host, "add-bot", seat=seat)).ok()
    return table


async def chip_table(server, game="poker", players=0, id="T1", options=None, **settings):
    """`users` holds the players, and not the host."""
    host = await server.guest()
    settings = {"poker": POKER, "arena": ARENA}[game] | settings
    body = {"tableId": id, "gameType": game, "settings": settings, **(options or {})}
    (await host.post("/api/tables", body)).ok()
    table = TableHandle(id, host)
    table.users = await server.guests(players)
    for user in table.users:
        (await table.deposit(user)).ok()
    return table


async def befriend(one, other):
    (await one.post("/api/friends/request", {"playerId": other.id})).ok()
    (await other.post("/api/friends/accept", {"playerId": one.id})).ok()


def events_of(messages):
    """The events in a batch socket's messages."""
    updates = [message for message in messages if message["type"] == "UPDATE"]
    return [event for update in updates for event in update["payload"]["events"]]


def types_of(messages):
    return [message["type"] for message in messages]
