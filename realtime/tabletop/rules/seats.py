"""Who is who, and who sits where.

A socket names its player by a secret, which is stored hashed and shown to nobody. The table knows
them as `Player 1`, `Player 2` and so on, which no secret can be, since it has no spaces.
"""

from realtime.players.digest import digest
from realtime.tabletop import limits
from realtime.tabletop.rules import moves
from realtime.tabletop.rules.cards import shuffle_back
from realtime.tabletop.rules.moves import Refused, Results
from realtime.tabletop.rules.tabletop import SEATS, Carry, Tabletop
from realtime.tabletop.rules.tree import array
from realtime.tabletop.rules.turn import Turn, has_seats, new_card_id, seat_of


def player_with(table: Tabletop, secret: str, kind: str = "key") -> str | None:
    wanted, secrets = digest(secret), table.maps["secrets"]
    return next((id for id in secrets if secrets[id].fields.get(kind) == wanted), None)


def next_player(table: Tabletop) -> str:
    last = next(reversed(table.maps["secrets"]), "Player 0")
    return f"Player {int(last.split()[1]) + 1}"


def enrol(turn: Turn, secret: str) -> None:
    """Past the limit, the earliest visitor who has left nothing behind is forgotten."""
    table = turn.table
    if len(table.maps["secrets"]) >= limits.PLAYERS_PER_LOBBY:
        for id in table.maps["secrets"]:
            if not table.field(("players", id), "connected") and not _has_a_stake(table, id):
                turn.delete(("secrets", id))
                turn.delete(("players", id))
                break
    turn.edit(("secrets", turn.player), key=digest(secret))


def arrive(turn: Turn) -> None:
    turn.edit(turn.hand, connected=True, awaySince=None, votes=None)


def depart(turn: Turn) -> None:
    turn.edit(turn.hand, connected=False, awaySince=turn.now)


def not_known_to_be_away(table: Tabletop) -> list[str]:
    """Those who were at the table when the server last stopped."""
    return [id for id in table.maps["secrets"] if table.field(("players", id), "awaySince") is None]


def name(turn: Turn, move: moves.Name) -> Results:
    turn.edit(turn.hand, metadata={"name": move.name.strip() or None})
    return {}


def sit(turn: Turn, move: moves.Sit) -> Results:
    table, seat = turn.table, SEATS[move.seat]
    if (own := seat_of(table, turn.player)) == seat:
        return {}
    if own:
        raise Refused("You have a seat already.")
    if (waiting := table.get(("players", seat))) is None:
        raise Refused("That seat is not free.")
    while waiting.items:
        end = len(table[turn.hand].items)
        table.apply(Carry(("players", seat), 0, turn.hand, end, new_card_id(turn.rng)))
    turn.delete(("players", seat))
    turn.edit(("seats", seat), player=turn.player)
    turn.edit(turn.hand, seat=move.seat)
    turn.note("sat", value=move.seat)
    return {}


def open_seat(turn: Turn, seat: str) -> None:
    turn.edit(("players", seat), seat=SEATS.index(seat), joinTimestamp=0, metadata={})


def link(turn: Turn, move: moves.Link) -> Results:
    token = f"{turn.rng.getrandbits(128):032x}"
    until = turn.now + round(limits.LINK_SECONDS * 1000)
    turn.edit(("secrets", turn.player), link=digest(token), linkUntil=until)
    return {"token": token}


def linked_player(table: Tabletop, token: str, secret: str, now: int) -> str:
    """Whom a device link lets the holder of `secret` become."""
    player, before = player_with(table, token.strip().lower(), "link"), player_with(table, secret)
    if player is None or now >= table.field(("secrets", player), "linkUntil"):
        raise Refused("That link has been used or has run out. Make a new one on the other device.")
    if before and before != player and _has_a_stake(table, before):
        raise Refused("This browser has its own seat or cards here, so it cannot take another's.")
    return player


def change_device(turn: Turn, secret: str) -> None:
    if (before := player_with(turn.table, secret)) is not None:
        turn.edit(("secrets", before), key=None)
    turn.edit(("secrets", turn.player), key=digest(secret), link=None, linkUntil=None)
    turn.note("moved")


def free(turn: Turn, move: moves.Free) -> Results:
    table, absent = turn.table, turn.find(f"players/{move.player}", "players")
    rows = table.maps["players"]
    deciders = [id for id in rows if seat_of(table, id) or not has_seats(table)]
    away_since = table.field(absent, "awaySince")
    if turn.player not in deciders:
        raise Refused("Only the seated players can free a seat.")
    if not _has_a_stake(table, move.player):
        raise Refused("They have no seat and no cards.")
    if away_since is None or turn.now - away_since < limits.ABSENCE_SECONDS * 1000:
        raise Refused(f"They must be away for {limits.ABSENCE_SECONDS / 60:.0f} minutes first.")
    votes = list(dict.fromkeys([*array(table.field(absent, "votes")), turn.player]))
    if any(id in turn.voters and id not in votes for id in deciders):
        turn.edit(absent, votes=votes)
        return {}
    shuffle_back(turn, absent)
    turn.edit(absent, votes=None, seat=None)
    if seat := seat_of(table, move.player):
        turn.delete(("seats", seat))
        open_seat(turn, seat)
    turn.note("freed", whom=move.player, value=SEATS.index(seat) if seat else None)
    return {}


def _has_a_stake(table: Tabletop, player: str) -> bool:
    return bool(seat_of(table, player) or table["players", player].items)
