"""Short ways to set competitions up and play them, through the API."""

import trio
import trio.testing

from tests.support.tables import TableHandle, sensible

OPERATOR = {"authorization": "Bearer operator-token-for-tests"}
QUICK_ARENA = {"scoreTarget": 5}


class Event:
    def __init__(self, made, organiser):
        self.id, self.token, self.organiser = made["competitionId"], made["token"], organiser
        self.path = f"/api/competitions/{self.id}"
        self.users = []

    async def do(self, action, user=None, **body):
        return await (user or self.organiser).post(f"{self.path}/{action}", body)

    async def view(self, user=None, query=""):
        await trio.testing.wait_all_tasks_blocked()
        return (await (user or self.organiser).get(self.path + query)).ok()

    async def rows(self):
        return {row["playerId"]: row for row in (await self.view())["standings"]}

    async def tables(self):
        view, tables = await self.view(), []
        for shown in view["tables"]:
            seated = {r["playerId"] for r in view["standings"] if r["tableId"] == shown["tableId"]}
            if users := [user for user in self.users if user.id in seated]:
                tables.append(table_of(shown["tableId"], users))
        return tables

    async def play_until(self, is_done=None, choose=None):
        for _ in range(5000):
            view = await self.view()
            if is_done(view) if is_done else view["status"] == "finished":
                return view
            if not any([await table.step(choose) for table in await self.tables()]):
                await trio.sleep(2)
        raise AssertionError("It never got there.")


def table_of(table_id, users):
    table = TableHandle(table_id, users[0])
    table.users = list(users)
    return table


async def organise(server, format, game, people=0, *, start=False, **options):
    organiser = await server.guest()
    made = await organiser.post("/api/competitions", {"format": format, "gameType": game} | options)
    event = Event(made.ok(), organiser)
    event.users = await server.guests(people)
    for user in event.users:
        (await event.do("enter", user, token=event.token)).ok()
    if start:
        (await event.do("start")).ok()
    return event


def shove(view, rng):
    legal = view["prompt"]["legal"]
    return {"type": "raise", "amount": legal[-1]["max"]} if "max" in legal[-1] else legal[-1]


def call(view, rng):
    return view["prompt"]["legal"][1]


def shove_at_times(view, rng):
    return shove(view, rng) if rng.random() < 0.15 else rng.choice(view["prompt"]["legal"][:2])


def first_seat_wins(view, rng):
    if view["gameType"] == "spades":
        return sensible(view, rng)
    return view["prompt"]["legal"][-1 if view["mySeat"] == 0 else 0]


async def balance(user):
    return (await user.get("/api/wallet")).ok()["balance"]


def payloads(messages, type):
    return [message["payload"] for message in messages if message["type"] == type]
