"""A bot that signs in with a key."""

from tests.support.inline import Caller


async def keyed_bot(owner, name="Ada"):
    made = (await owner.post("/api/auth/keys", {"name": name})).ok()
    bot = Caller(owner.server, {"authorization": f"Bearer {made['key']}"})
    bot.id, bot.key = made["playerId"], made["key"]
    return bot
