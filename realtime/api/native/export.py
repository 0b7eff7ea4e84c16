"""All that the server keeps about one player, as a file for that player."""

from collections.abc import Iterator, Mapping

from realtime.api.json_file import JsonFile, lazily
from realtime.api.native.competitions.queue import GameRating, ratings_of_player
from realtime.api.native.players.auth import DataOwner, Reader
from realtime.api.native.players.own_account import OwnAccount, show_account
from realtime.api.native.players.profiles import Profile, profile
from realtime.api.native.tables.chips import Wallet, wallet
from realtime.api.native.tables.history import Hand, hand_with_events
from realtime.api.routing import Routes, Shape
from realtime.community.service import Community
from realtime.competitions.director import Director
from realtime.competitions.ratings import Ratings
from realtime.competitions.view import CompetitionSummary, CompetitionViews, Standing
from realtime.directory.history import EndedTable
from realtime.engine.engine import Engine
from realtime.engine.invitations import Invitations, InviteNotice
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.players.sanctions import Sanction
from realtime.runtime.context import Runtime
from realtime.runtime.instants import iso
from realtime.table.state import Table
from realtime.table.view import Instant, Person

routes = Routes("Accounts")


class Related(Person):
    since: Instant


class Results(Shape):
    profile: Profile
    wallet: Wallet
    ratings: list[GameRating]


class Chips(Shape):
    bought_in: int
    cashed_out: int
    stack: int


class OwnTable(Shape):
    """`name` is null once the table has ended, and `chips` in a game without them."""

    table_id: str
    game_type: str
    name: str | None
    is_host: bool
    has_ended: bool
    chips: Chips | None


class OwnHand(Shape):
    table_id: str
    hand: Hand


class OwnCompetition(Shape):
    competition: CompetitionSummary
    standing: Standing | None


class OwnSanction(Shape):
    at: Instant
    reason: str


class OwnLine(Shape):
    at: Instant
    table_id: str
    text: str


class OwnReport(Shape):
    at: Instant
    player_id: str
    reason: str


class OwnConduct(Shape):
    """`formerName` is one that the operator has replaced."""

    invited: bool
    mute: OwnSanction | None
    ban: OwnSanction | None
    former_name: str | None
    chat: list[OwnLine]
    reports_made: list[OwnReport]


class OwnData(Shape):
    """`hands` are those that the player was dealt into, with the events that they saw."""

    exported_at: Instant
    player_id: str
    username: str
    account: OwnAccount
    outside_subject: str | None
    network_address: str | None
    sessions_expire_at: list[Instant]
    results: Results
    friends: list[Related]
    requests_sent: list[Related]
    requests_received: list[Related]
    blocked: list[Related]
    invites: list[InviteNotice]
    community: OwnConduct
    bots: list[Results]
    competitions: list[OwnCompetition]
    tables: list[OwnTable]
    hands: list[OwnHand]


@routes.get("/api/auth/me/export", refusals=(401, 403))
def export_own_data(
    player: DataOwner,
    runtime: Runtime,
    players: Players,
    engine: Engine,
    invitations: Invitations,
    ratings: Ratings,
    director: Director,
    views: CompetitionViews,
    community: Community,
) -> JsonFile[OwnData]:
    """Download all that is kept about the caller. It holds no password, session or key."""

    def results(whose: Player) -> Results:
        rated = ratings_of_player(player, players, ratings, whose.id).ratings
        shown = profile(Reader(), whose.id, players)
        return Results(shown, wallet(whose, players, engine.index), rated)

    def related(others: Mapping[str, float]) -> list[Related]:
        person = engine.people.person
        return [Related(id, person(id).username, iso(since)) for id, since in others.items()]

    friends, bots = players.friends, list(players.roster.bots_of(player.id))
    present = (table.id for table in reversed(engine.index.of(player.id)))
    table_ids = list(dict.fromkeys([*players.results.table_ids(player.id), *present]))
    data = OwnData(
        exported_at=iso(runtime.clock.now()),
        player_id=player.id,
        username=player.username,
        account=show_account(player, players),
        outside_subject=player.subject,
        network_address=player.origin.address if player.origin else None,
        sessions_expire_at=[iso(session.expires) for session in player.sessions],
        results=results(player),
        friends=related(friends.of(player.id)),
        requests_sent=related(friends.asked_by(player.id)),
        requests_received=related(friends.pending_for(player.id)),
        blocked=related(friends.blocked_by(player.id)),
        invites=invitations.open_for(player.id),
        community=_community(community, players, player),
        bots=lazily(results(bot) for bot in bots if bot.id in players.roster),
        competitions=lazily(_competitions(director, views, player.id)),
        tables=lazily(_table(engine, table_id, player.id) for table_id in table_ids),
        hands=lazily(hand for id in table_ids for hand in _hands(engine, id, player.id)),
    )
    return JsonFile("tableside-data.json", data)


def _community(community: Community, players: Players, player: Player) -> OwnConduct:
    """Reports about the player are left out: they are what others told the operator."""
    standing = players.sanctions.of(player.id)
    mute, ban = _sanction(standing.mute), _sanction(standing.ban)
    chat = [OwnLine(iso(s.at), s.table_id, s.text) for s in community.chat.of(player.id)]
    reports = [OwnReport(iso(r.at), r.player_id, r.reason) for r in community.reports.by(player.id)]
    is_invited = players.admission.is_invited(player)
    return OwnConduct(is_invited, mute, ban, standing.former_name, chat, reports)


def _sanction(sanction: Sanction | None) -> OwnSanction | None:
    return OwnSanction(iso(sanction.at), sanction.reason) if sanction else None


def _competitions(
    director: Director, views: CompetitionViews, player_id: str
) -> Iterator[OwnCompetition]:
    for competition in director.of(player_id):
        yield OwnCompetition(views.summary(competition), views.whole(competition, player_id, 0).me)


def _table(engine: Engine, table_id: str, player_id: str) -> OwnTable | None:
    table = _own_table(engine, table_id, player_id)
    if table is None:
        return None
    name, stack, chips = None, 0, None
    if isinstance(table, Table):
        name, stack = table.name, table.format.chips_by_player(table).get(player_id, 0)
    if table.ledger and (account := table.ledger.accounts.get(player_id)):
        chips = Chips(account.bought_in, account.cashed_out, stack)
    is_host, has_ended = table.host_id == player_id, not isinstance(table, Table)
    return OwnTable(table.id, table.game_type, name, is_host, has_ended, chips)


def _hands(engine: Engine, table_id: str, player_id: str) -> Iterator[OwnHand | None]:
    """None stands for work that found nothing, so that the download can pause there."""
    yield None
    table = _own_table(engine, table_id, player_id)
    if table is None:
        return
    # A table that plays on must not keep the download going.
    after, last = 0, table.hands
    while after < last and (hands := engine.history.hands(table, after, 1)):
        [hand] = hands
        after = hand.number
        if player_id in hand.players:
            yield OwnHand(table_id, hand_with_events(engine, table, hand, player_id))
        else:
            yield None


def _own_table(engine: Engine, table_id: str, player_id: str) -> Table | EndedTable | None:
    """None once it is forgotten, even if somebody else's table has since taken its id."""
    table = engine.index.by_id.get(table_id) or engine.history.ended_table(table_id)
    if table and (player_id in table.people or engine.history.has_played(table_id, player_id)):
        return table
    return None
