"""Entering a competition, and what its organiser and the operator can do."""

from typing import Annotated

from msgspec import Meta

from realtime.api.native.admin.auth import Operator
from realtime.api.native.competitions.reading import CompetitionList, Named, Organised, is_open_to
from realtime.api.native.tables.lookups import AtTable
from realtime.api.routing import Message, Routes, Shape
from realtime.community.acts import ActLog
from realtime.competitions.director import Director
from realtime.competitions.followers import STANDINGS_SENT
from realtime.competitions.games import new_game
from realtime.competitions.rules.freezeout import Freezeout
from realtime.competitions.rules.league import League
from realtime.competitions.rules.structure import Levels
from realtime.competitions.view import CompetitionView, CompetitionViews
from realtime.engine.engine import Engine
from realtime.players.digest import token_digest
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.table.state import SeatName

routes = Routes("Competitions")
operator_routes = Routes("Operator")

_PATH = "/api/competitions/<competition_id>"
_REFUSALS = (400, 403, 404, 409)


class Entry(Shape):
    """`token` is a join link's. Two who name each other as `partnerId` are a fixed pair."""

    token: Annotated[str, Meta(max_length=100)] | None = None
    partner_id: str | None = None


class BotCount(Shape):
    count: Annotated[int, Meta(ge=1, le=1000)] = 1


class EntrantChoice(Shape):
    player_id: str


class NewLevels(Shape):
    levels: Levels


class LeagueSeat(Shape):
    """With no `tableId`, a new table. With `bots`, they fill the seats that are then free."""

    table_id: str | None = None
    seat: SeatName | None = None
    bots: bool = False


def partner_of(player: Player, players: Players, typed_id: str | None) -> str | None:
    if typed_id is None:
        return None
    partner = players.roster.require(typed_id)
    if partner is player or players.friends.blocked_either_way(player.id, partner.id):
        raise Refusal(400, "INVALID_PARTNER", "That player cannot be your partner.")
    return partner.id


@routes.post(f"{_PATH}/enter", refusals=_REFUSALS)
def enter_competition(
    player: Player,
    competition: Named,
    request: Request,
    players: Players,
    director: Director,
    views: CompetitionViews,
    body: Entry,
) -> CompetitionView:
    """Enter, paying any buy-in. Doing so again costs nothing more."""
    entrant = competition.entrants.get(player.id)
    if entrant is None or (entrant.is_out and isinstance(competition, League)):
        has_link = body.token is not None and token_digest(body.token) in competition.links
        is_blocked = players.friends.blocks(competition.organiser_id, player.id)
        if is_blocked or not (has_link or is_open_to(competition, player.id, players.friends)):
            raise Refusal(403, "FORBIDDEN", "To enter, ask the organiser for a link.")
    if entrant is None:
        if player.id != competition.organiser_id:
            director.entries.check_room_for(player.id)
        director.entries.room.check(request.address)
        if competition.buy_in:
            playing = [player.id, *competition.entrants]
            players.keys.check_fair_stakes(playing, competition.organiser_id)
    partner_id = partner_of(player, players, body.partner_id)
    entry = player.id, request.address, players.wallets.balance(player.id), partner_id
    director.change(competition, lambda step: competition.enter(step, *entry))
    director.entries.remember(player.id, competition.id)
    return views.whole(competition, player.id, STANDINGS_SENT)


@routes.post(f"{_PATH}/withdraw", refusals=(404, 409))
def withdraw_from_competition(
    player: Player, competition: Named, director: Director, views: CompetitionViews
) -> CompetitionView:
    """Before the start, this returns any buy-in. Later, it forfeits a game in hand."""
    director.change(competition, lambda step: competition.withdraw(step, player.id))
    return views.whole(competition, player.id, STANDINGS_SENT)


@routes.post(f"{_PATH}/play", refusals=_REFUSALS)
def play_in_league(
    player: Player,
    competition: Named,
    request: Request,
    engine: Engine,
    director: Director,
    body: LeagueSeat,
) -> AtTable:
    """Open a table of a league, or sit at one that is waiting. It starts when it is full."""
    if not isinstance(competition, League):
        raise _wrong_format("a league")
    league, seat = competition, None
    names = list(new_game(engine.games[league.game_type], league.settings).seat_names())
    if body.seat is not None:
        if body.seat not in names:
            raise Refusal(
                400, "INVALID_SEAT", f"seat must be one of: {', '.join(map(str, names))}."
            )
        seat = names.index(body.seat)
    engine.index.check_room_for(player.id, body.table_id)
    if body.table_id is None:
        engine.index.tables.check(league.address)
    director.change(
        league, lambda step: league.play(step, player.id, body.table_id, seat, body.bots)
    )
    table_id = league.entrants[player.id].table_id
    if table_id is None:
        raise Refusal(500, "TABLE_FAULT", "The table failed. The log says why.")
    return AtTable(table_id)


@routes.post(f"{_PATH}/start", refusals=(403, 404, 409))
def start_competition(
    competition: Organised, engine: Engine, director: Director, views: CompetitionViews
) -> CompetitionView:
    """Draw the seats, and begin."""
    if competition.status == "open":
        engine.index.tables.check(competition.address, competition.tables_at_start())
    director.change(competition, competition.start)
    return _for_organiser(views, competition)


@routes.post(f"{_PATH}/pause", refusals=(403, 404, 409))
def pause_competition(
    competition: Organised, director: Director, views: CompetitionViews
) -> CompetitionView:
    """Stop the clock. Hands and games under way are played out."""
    director.change(competition, lambda step: competition.pause())
    return _for_organiser(views, competition)


@routes.post(f"{_PATH}/resume", refusals=(403, 404, 409))
def resume_competition(
    competition: Organised, director: Director, views: CompetitionViews
) -> CompetitionView:
    """End a pause."""
    director.change(competition, lambda step: competition.resume())
    return _for_organiser(views, competition)


@routes.post(f"{_PATH}/cancel", refusals=(403, 404, 409))
def cancel_competition(
    competition: Organised, director: Director, views: CompetitionViews
) -> CompetitionView:
    """End it with no result. With a buy-in, this works only before the start."""
    director.change(competition, competition.cancel)
    return _for_organiser(views, competition)


@routes.post(f"{_PATH}/finish", refusals=(403, 404, 409))
def finish_league(
    competition: Organised, director: Director, views: CompetitionViews
) -> CompetitionView:
    """End a league, with its standings as they are."""
    if not isinstance(competition, League):
        raise _wrong_format("a league")
    director.change(competition, competition.finish)
    return _for_organiser(views, competition)


@routes.post(f"{_PATH}/add-bot", refusals=_REFUSALS)
def add_bot_entrants(
    competition: Organised, director: Director, views: CompetitionViews, body: BotCount
) -> CompetitionView:
    """Enter some of the server's bots."""
    director.entries.room.check(competition.address, body.count)
    director.change(competition, lambda step: competition.add_bots(step, body.count))
    return _for_organiser(views, competition)


@routes.post(f"{_PATH}/remove", refusals=_REFUSALS)
def remove_entrant(
    competition: Organised, director: Director, views: CompetitionViews, body: EntrantChoice
) -> CompetitionView:
    """Take somebody out before the start, or out of a league. Any buy-in is returned."""
    entrant_id = body.player_id.strip().lower()
    director.change(competition, lambda step: competition.remove(step, entrant_id))
    return _for_organiser(views, competition)


@routes.post(f"{_PATH}/levels", refusals=_REFUSALS)
def set_levels(
    competition: Organised, director: Director, views: CompetitionViews, body: NewLevels
) -> CompetitionView:
    """Replace a freezeout's levels. Those that have begun must stay as they are."""
    if not isinstance(competition, Freezeout):
        raise _wrong_format("a freezeout")
    freezeout = competition
    director.change(freezeout, lambda step: freezeout.set_levels(body.levels))
    return _for_organiser(views, competition)


@operator_routes.get("/api/admin/competitions")
def every_competition(
    operator: Operator, director: Director, views: CompetitionViews
) -> CompetitionList:
    """All that are not over, private ones too, newest first."""
    return CompetitionList([views.summary(each) for each in reversed(director.live.values())])


@operator_routes.post("/api/admin/competitions/<competition_id>/cancel", refusals=(404, 409))
def cancel_any_competition(
    operator: Operator, competition: Named, director: Director, log: ActLog
) -> Message:
    """Cancel a competition, and return every buy-in."""
    director.change(competition, lambda step: competition.cancel(step, by_operator=True))
    log.add("end-competition", detail=competition.id)
    return Message("The competition is cancelled.")


def _for_organiser(views: CompetitionViews, competition: Named) -> CompetitionView:
    return views.whole(competition, competition.organiser_id, STANDINGS_SENT)


def _wrong_format(wanted: str) -> Refusal:
    return Refusal(409, "WRONG_FORMAT", f"That is only for {wanted}.")
