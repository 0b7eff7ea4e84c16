"""Finding a player, and muting, renaming or banning them."""

from typing import Annotated, Literal

import msgspec

from realtime.api.native.admin.auth import Operator
from realtime.api.native.admin.tables import Slice
from realtime.api.native.community.shapes import Words, for_the_operator
from realtime.api.routing import Message, Shape
from realtime.community.moderation import Moderation
from realtime.community.reports import Reports
from realtime.engine.engine import Engine
from realtime.players.names import fold, tidy
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.players.sanctions import Sanction
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.instants import iso
from realtime.runtime.pacing import Pacer
from realtime.table.view import Instant

operator_routes = for_the_operator()

_PATH = "/api/admin/players/<player_id>"
_PLAYERS_PER_STEP = 200

Kind = Literal["guest", "account", "outside", "bot", "deleted"]


class PlayerSearch(Slice):
    """`search` is an id, a guest's network address, or part of a name or an email address.

    With `exact` it must be the whole of one. Without it, the list is of those who are online or,
    with `sanctioned`, of those who are muted, renamed or banned.
    """

    search: Annotated[str, msgspec.Meta(max_length=254)] = ""
    exact: bool = False
    sanctioned: bool = False


class ShownSanction(Shape):
    at: Instant
    reason: str
    address: str | None

    @classmethod
    def of(cls, sanction: Sanction | None) -> "ShownSanction | None":
        return cls(iso(sanction.at), sanction.reason, sanction.address) if sanction else None


class PlayerFile(Shape):
    """A bot's `mute` and `ban` are its own. Those of its owner bind it too."""

    player_id: str
    username: str
    kind: Kind
    email: str | None
    address: str | None
    owner_id: str | None
    online: bool
    tables: int
    open_reports: int
    invited: bool
    mute: ShownSanction | None
    ban: ShownSanction | None
    former_name: str | None


class PlayerFiles(Shape):
    players: list[PlayerFile]
    total: int


class MuteRequest(Shape):
    """The player is shown the `reason`."""

    reason: Words = ""


class BanRequest(MuteRequest):
    """Unless `address` says otherwise, a guest's is banned too, if it cannot be a proxy's."""

    address: bool | None = None


class GivenName(Shape):
    username: str


@operator_routes.get("/api/admin/players")
async def find_players(
    operator: Operator,
    players: Players,
    engine: Engine,
    runtime: Runtime,
    reports: Reports,
    query: PlayerSearch,
) -> PlayerFiles:
    """Find players. Whole matches come first."""
    sanctioned = players.sanctions.by_player
    if query.search:
        ids = await _search(players, reports, query.search, exact=query.exact)
        ids = [id for id in ids if id in sanctioned or not query.sanctioned]
    else:
        ids = [*(sanctioned if query.sanctioned else runtime.hub.player_ids())][::-1]

    def file(player_id: str) -> PlayerFile:
        player, standing = players.find(player_id), players.sanctions.of(player_id)
        guest = player or reports.deleted_guest(player_id)
        return PlayerFile(
            player_id=player_id,
            username=engine.people.person(player_id).username,
            kind=_kind(player),
            email=player.account.email if player and player.account else None,
            address=guest.origin.address if guest and guest.origin else None,
            owner_id=player.owner_id if player else None,
            online=bool(runtime.hub.clients_of(player_id)),
            tables=len(engine.index.of(player_id)),
            open_reports=reports.open_about[player_id],
            invited=bool(player and players.admission.is_invited(player)),
            mute=ShownSanction.of(standing.mute),
            ban=ShownSanction.of(standing.ban),
            former_name=standing.former_name,
        )

    return PlayerFiles([file(id) for id in query.of(ids)], len(ids))


@operator_routes.post(f"{_PATH}/mute", refusals=(400,))
def mute_player(
    operator: Operator, players: Players, moderation: Moderation, player_id: str, body: MuteRequest
) -> Message:
    """Stop a player and their bots from chatting, and from naming anything."""
    player = players.roster.require(player_id)
    moderation.mute(player, tidy(body.reason))
    return Message(f"{player.username} is muted.")


@operator_routes.delete(f"{_PATH}/mute", refusals=(400, 409))
def unmute_player(
    operator: Operator, players: Players, moderation: Moderation, player_id: str
) -> Message:
    """Lift a mute."""
    moderation.unmute(_known_id(players, player_id))
    return Message("The mute is lifted.")


@operator_routes.post(f"{_PATH}/ban", refusals=(400, 409))
def ban_player(
    operator: Operator,
    players: Players,
    reports: Reports,
    moderation: Moderation,
    player_id: str,
    body: BanRequest,
) -> Message:
    """Shut a player and their bots out. They leave every table, and keep their chips."""
    player = reports.deleted_guest(as_uuid(player_id) or "") or players.roster.require(player_id)
    about_address = moderation.ban(player, tidy(body.reason), body.address)
    return Message(f"{player.username} is banned. {about_address}".strip())


@operator_routes.delete(f"{_PATH}/ban", refusals=(400, 409))
def unban_player(
    operator: Operator, players: Players, moderation: Moderation, player_id: str
) -> Message:
    """Lift a ban, with that of its address."""
    moderation.unban(_known_id(players, player_id))
    return Message("The ban is lifted.")


@operator_routes.post(f"{_PATH}/name", refusals=(400, 409))
def rename_player(
    operator: Operator, players: Players, moderation: Moderation, player_id: str, body: GivenName
) -> Message:
    """Give a player a name that they cannot change."""
    player = players.roster.require(player_id)
    moderation.rename(player, body.username)
    return Message(f"The player is now {player.username}.")


@operator_routes.delete(f"{_PATH}/name", refusals=(400, 409))
def restore_name(
    operator: Operator, players: Players, moderation: Moderation, player_id: str
) -> Message:
    """Give a renamed player back the name that they chose."""
    player = players.roster.require(player_id)
    moderation.restore_name(player)
    return Message(f"The player is {player.username} again.")


def _known_id(players: Players, typed_id: str) -> str:
    """A deleted player is still known for as long as something stands against them."""
    player_id = as_uuid(typed_id) or ""
    is_sanctioned = player_id in players.sanctions.by_player
    return player_id if is_sanctioned else players.roster.require(typed_id).id


async def _search(players: Players, reports: Reports, typed: str, *, exact: bool) -> list[str]:
    words, standings = fold(typed), players.sanctions.by_player
    if words in players.roster or words in standings or reports.deleted_guest(words):
        return [words]
    whole = [id for id, each in standings.items() if each.ban and each.ban.address == words]
    partial, pacer = [], Pacer()
    # It looks at everybody, a few at a time, so that play goes on.
    for count, player in enumerate(list(players.roster)):
        name, email = fold(player.username), player.account.email if player.account else ""
        if words in (name, email or None, player.origin and player.origin.address):
            whole.append(player.id)
        elif words and not exact and (words in name or words in email):
            partial.append(player.id)
        if count % _PLAYERS_PER_STEP == 0:
            await pacer.step()
    return [*dict.fromkeys(whole), *partial]


def _kind(player: Player | None) -> Kind:
    if player is None:
        return "deleted"
    if player.is_guest:
        return "guest"
    return "account" if player.account else "bot" if player.is_bot else "outside"
