"""The keys with which a player's own bots sign in."""

from realtime.api.native.players.auth import Human
from realtime.api.routing import Message, Routes, Shape
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.instants import iso
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.table.view import Instant

routes = Routes("Bots' keys")


class BotName(Shape):
    name: str


class NewKey(Shape):
    """`key` is shown only this once. Send it as a Bearer token."""

    key: str
    player_id: str
    username: str


class ListedKey(Shape):
    player_id: str
    name: str
    username: str
    created_at: Instant
    online: bool


class KeyList(Shape):
    keys: list[ListedKey]


@routes.post("/api/auth/keys", status=201, refusals=(400, 401, 403, 409, 429, 503))
def make_key(owner: Human, body: BotName, request: Request, players: Players) -> NewKey:
    """Make a bot of the caller's. The name of one whose key was withdrawn brings that bot back."""
    _check_may_name(owner, body.name, request, players)
    bot, key = players.keys.make(owner, body.name, request.address)
    return NewKey(key, bot.id, bot.username)


@routes.get("/api/auth/keys", refusals=(401, 403))
def list_keys(owner: Human, players: Players, runtime: Runtime) -> KeyList:
    """The caller's bots that have a key, in order of name."""
    sockets_of = runtime.hub.clients_of
    keys = [
        ListedKey(bot.id, bot.name, bot.username, iso(bot.key.made_at), bool(sockets_of(bot.id)))
        for bot in players.roster.bots_of(owner.id)
        if bot.key
    ]
    return KeyList(keys)


@routes.delete("/api/auth/keys/<player_id>", refusals=(400, 401, 403, 404))
def withdraw_key(owner: Human, players: Players, player_id: str) -> Message:
    """End a bot's key, and close its sockets. The bot keeps its rating, results and chips."""
    bot = players.roster.require(player_id)
    if bot.owner_id != owner.id:
        raise Refusal(404, "KEY_NOT_FOUND", "That is not one of your bots.")
    players.keys.withdraw(bot)
    return Message("The key is withdrawn.")


def _check_may_name(owner: Human, name: str, request: Request, players: Players) -> None:
    """A bot that exists may always have a new key."""
    if players.keys.bot_named(owner, name) is None:
        players.sanctions.check_may_write(owner)
        players.admission.check_new_bot(owner, request)
