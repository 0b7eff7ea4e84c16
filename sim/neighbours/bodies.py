"""What the players and the neighbour ask the server for."""

from typing import Any

from realtime.tabletop import limits

Json = dict[str, Any]

AGENTS_PER_TABLE = 9
KEYS_PER_PIECE = limits.THING_KEYS - 10


def account(name: str) -> Json:
    return {"email": f"{name}@example.org", "username": name, "password": "a long password"}


def poker_table(table_id: str) -> Json:
    stakes = {"smallBlind": 1, "bigBlind": 2, "minBuyIn": 50, "maxBuyIn": 200}
    rake = {"rakePercent": 0, "rakeCap": 0, "rakeMinPot": 0, "rakeRequiresFlop": True}
    rest = {"maxPlayers": AGENTS_PER_TABLE, "turnTimeSec": 30, "turnTimerEnabled": False}
    return {"tableId": table_id, "settings": stakes | rake | rest}


def lobby(packs: int, cards: int, ref_length: int) -> Json:
    face = "https://cards.example/".ljust(ref_length, "x")
    deck = {
        "slot": "deck",
        "name": "Deck",
        "back": face,
        "cards": [{"code": f"c{number}", "face": face} for number in range(cards)],
    }
    return {
        "version": 1,
        "layout": "party-4p",
        "packs": [
            {"tbpp": 1, "id": f"p{n}", "name": "Pack", "scope": "player", "decks": [deck]}
            for n in range(packs)
        ],
    }


def largest_lobby() -> Json:
    return lobby(4, limits.CARDS_PER_PACK, 900)


def patch_of_keys(name: str, keys: int, value: int = 1) -> Json:
    """Many small keys, which take the most time and memory for their bytes."""
    pieces = {
        f"{name}-{start}": {"kind": "token"}
        | {f"{key:x}": value for key in range(min(keys - start, KEYS_PER_PIECE))}
        for start in range(0, keys, KEYS_PER_PIECE)
    }
    return {"type": "update", "value": {"pieces": pieces}}


def patch_of_bytes(size: int, letter: str = "x") -> Json:
    piece = {"kind": "token", "notes": [letter * 100] * (size // 103)}
    return {"type": "update", "value": {"pieces": {"large": piece}}}
