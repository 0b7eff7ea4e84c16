"""Creating a competition, and links to it."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta

from realtime.api.native.competitions.reading import Organised
from realtime.api.receipts import Receipts
from realtime.api.routing import Routes, Shape
from realtime.competitions import games
from realtime.competitions.director import AnyCompetition, Director
from realtime.competitions.rules.competition import FormatName
from realtime.competitions.rules.freezeout import Freezeout
from realtime.competitions.rules.league import League
from realtime.competitions.rules.round_robin import RoundRobin
from realtime.competitions.rules.structure import Levels, check_levels
from realtime.engine.engine import Engine
from realtime.engine.opening import MAX_NAME_CHARACTERS
from realtime.games.game import Game
from realtime.games.poker.game import Poker
from realtime.games.validation import InvalidSettings
from realtime.players.digest import token_digest
from realtime.players.names import tidy
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.instants import DAY, MINUTE
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.table.state import Visibility

routes = Routes("Competitions")

LINKS_KEPT = 20
FURTHEST_START_DAYS = 30
# Or one player could hold a whole tournament up.
LONGEST_FREEZEOUT_TURN_SECONDS = 300
# The wait between rounds, as a multiple of the server's pause between hands.
PAUSES_BETWEEN_ROUNDS = 5
_FIELDS_OF: dict[FormatName, set[str]] = {
    "freezeout": {"startsAt", "durationMinutes", "startingChips", "buyIn", "lateEntryMinutes"}
    | {"levels"},
    "round-robin": {"startsAt", "rounds", "partners", "absenceSec"},
    "league": set(),
}


class NewCompetition(Shape, forbid_unknown_fields=True):
    """All but `format` and `gameType` have defaults: see docs/competitions.md."""

    format: FormatName
    game_type: str
    name: str | None = None
    settings: dict[str, Any] = {}
    visibility: Visibility = "public"
    max_entrants: Annotated[int, Meta(ge=2)] | None = None
    starts_at: Annotated[datetime, Meta(tz=True)] | None = None
    duration_minutes: Annotated[float, Meta(ge=0.1, le=1440)] | None = None
    starting_chips: Annotated[int, Meta(ge=100, le=1_000_000)] | None = None
    buy_in: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    late_entry_minutes: Annotated[float, Meta(ge=0, le=1440)] | None = None
    levels: Levels | None = None
    rounds: Annotated[int, Meta(ge=1, le=50)] | None = None
    partners: Literal["fixed", "changing"] | None = None
    absence_sec: Annotated[int, Meta(ge=10, le=86_400)] | None = None


class CompetitionLink(Shape):
    competition_id: str
    join_url: str
    token: str


@routes.post("/api/competitions", status=201, refusals=(400, 409))
def create_competition(
    player: Player,
    receipts: Receipts,
    players: Players,
    request: Request,
    runtime: Runtime,
    engine: Engine,
    director: Director,
    body: NewCompetition,
) -> CompetitionLink:
    """Organise a competition. An `Idempotency-Key` header makes a retry safe."""

    def create() -> str:
        _check_fields(body)
        body.name = players.title_from(player.id, body.name)
        game = _game(body, engine, runtime)
        competition = _competition(body, game, runtime, player.id, request.address)
        director.add(competition)
        return competition.id

    # A receipt is stored, and so holds no token. A retry gets another link.
    competition_id = receipts.once(["competition", request.body], str, create)
    return link_to_competition(director.get(competition_id), request, runtime, director)


@routes.post("/api/competitions/<competition_id>/join-link", refusals=(403, 404))
def link_to_competition(
    competition: Organised, request: Request, runtime: Runtime, director: Director
) -> CompetitionLink:
    """Make a link that lets anybody enter. The latest 20 work."""
    token = runtime.new_id()
    competition.links = [*competition.links, token_digest(token)][-LINKS_KEPT:]
    director.change(competition, lambda step: None)
    url = f"{request.base_url}/#/competitions/{competition.id}?token={token}"
    return CompetitionLink(competition.id, url, token)


def _invalid(message: str) -> Refusal:
    return Refusal(400, "INVALID_BODY", message)


def _check_fields(body: NewCompetition) -> None:
    of_others = set().union(*_FIELDS_OF.values()) - _FIELDS_OF[body.format]
    for field, name in zip(body.__struct_fields__, body.__struct_encode_fields__, strict=True):
        if name in of_others and getattr(body, field) is not None:
            raise _invalid(f"A {body.format} has no {name}.")
    if len(tidy(body.name or "")) > MAX_NAME_CHARACTERS:
        raise _invalid(f"A competition's name has at most {MAX_NAME_CHARACTERS} characters.")
    if body.levels:
        check_levels(body.levels)


def _game(body: NewCompetition, engine: Engine, runtime: Runtime) -> Game:
    kind = engine.games[games.named_game(body.game_type, engine.games)]
    try:
        game = games.new_game(kind, body.settings, test_mode=runtime.config.test_mode)
    except InvalidSettings as error:
        message = f"The settings are not valid: {str(error).rstrip('.')}."
        raise Refusal(400, "VALIDATION_FAILED", message, details=error.issues) from None
    if body.format == "freezeout" and kind is not Poker:
        raise _invalid("A freezeout's gameType is poker.")
    if body.format == "freezeout" and (game.turn_seconds() or 0) > LONGEST_FREEZEOUT_TURN_SECONDS:
        raise _invalid(f"In a freezeout, turnTimeSec is at most {LONGEST_FREEZEOUT_TURN_SECONDS}.")
    if body.format != "freezeout" and not games.is_for_matches(game):
        raise _invalid(f"A {body.format} takes a game with an outcome, and sides of one or two.")
    if body.partners and len(games.sides_of(game)[0]) == 1:
        raise _invalid(f"{kind.name} has no partners.")
    return game


def _competition(
    body: NewCompetition, game: Game, runtime: Runtime, organiser_id: str, address: str
) -> AnyCompetition:
    now, starts_at = runtime.clock.now(), body.starts_at.timestamp() if body.starts_at else None
    if starts_at is not None and not now < starts_at <= now + FURTHEST_START_DAYS * DAY:
        raise _invalid(f"startsAt must be in the next {FURTHEST_START_DAYS} days.")
    most = (Freezeout if body.format == "freezeout" else RoundRobin).most_entrants
    fewest = 2 if body.format == "freezeout" else len(game.seat_names())
    if body.max_entrants and not fewest <= body.max_entrants <= most:
        raise _invalid(f"maxEntrants must be from {fewest} to {most:,}.")
    common: dict[str, Any] = {
        "id": runtime.new_id(),
        "game_type": game.name,
        "settings": games.stored_settings(game),
        "sides": games.sides_of(game),
        "name": body.name or f"{game.name.capitalize()} {body.format}",
        "organiser_id": organiser_id,
        "address": address,
        "visibility": body.visibility,
        "max_entrants": body.max_entrants or most,
        "created_at": now,
        "starts_at": starts_at,
    }
    if body.format == "league":
        return League(**common)
    if body.format == "round-robin":
        return RoundRobin(
            **common,
            rounds=body.rounds,
            partners_change=body.partners == "changing",
            absence_seconds=body.absence_sec or 120,
            seconds_between_rounds=PAUSES_BETWEEN_ROUNDS * runtime.config.hand_pause_seconds,
        )
    minutes, late_minutes = body.duration_minutes or 60, body.late_entry_minutes
    return Freezeout(
        **common,
        buy_in=body.buy_in or 0,
        starting_chips=body.starting_chips or 10_000,
        duration_minutes=minutes,
        late_entry_seconds=MINUTE * (minutes / 4 if late_minutes is None else late_minutes),
        fixed_levels=body.levels,
    )
