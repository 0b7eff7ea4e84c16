"""Writes a finished hand in the Poker Hand History format (https://phh.readthedocs.io)."""

import json
from typing import Any, Final

_VERB_OF: Final = {"fold": "f", "check": "cc", "call": "cc", "raise": "cbr {bet}"}


def export_phh(summary: dict[str, Any], events: list[dict[str, Any]]) -> str:
    """Cards appear only if they are in `events`, which are those that the reader may see."""
    start = next(item["payload"] for item in events if item["type"] == "HAND_STARTED")
    dealt_in = start["dealtIn"]
    name_of = {entry["seat"]: f"p{place}" for place, entry in enumerate(dealt_in, 1)}
    holes = dict.fromkeys(name_of, "????")
    play, showdown = [], []
    for item in events:
        payload = item["payload"]
        match item["type"]:
            case "HOLE_CARDS":
                holes[payload["seat"]] = "".join(payload["cards"])
            case "PLAYER_ACTED":
                verb = _VERB_OF[payload["action"]].format_map(payload)
                play.append(f"{name_of[payload['seat']]} {verb}")
            case "BOARD_DEALT":
                play.append(f"d db {''.join(payload['cards'])}")
            case "CARDS_SHOWN":
                holes[payload["seat"]] = "".join(payload["cards"])
                showdown.append(f"{name_of[payload['seat']]} sm {holes[payload['seat']]}")
            case "CARDS_MUCKED":
                showdown.append(f"{name_of[payload['seat']]} sm")
    deals = [f"d dh {name_of[seat]} {cards}" for seat, cards in holes.items()]
    fields = {
        "antes": [start["ante"]] * len(dealt_in),
        "blinds_or_straddles": _blinds(start),
        "min_bet": start["bigBlind"],
        "starting_stacks": [entry["startingStack"] for entry in dealt_in],
        "actions": deals + play + showdown,
        "finishing_stacks": [entry["stack"] for entry in summary["stacks"]],
    }
    if summary["rake"]:
        # PHH has no rake, but leaves names that start with an underscore to the writer.
        fields |= {"_rake_percent": start["rakePercent"], "_rake_cap": start["rakeCap"]}
    # Python spells these numbers, lists and plain strings exactly as TOML does.
    lines = [f"{name} = {value!r}\n" for name, value in fields.items()]
    if "number" in summary and "dealtIn" in summary:
        lines += _who_played(summary, list(name_of))
    return "variant = 'NT'\nante_trimming_status = true\n" + "".join(lines)


def toml_text(text: str) -> str:
    """JSON's strings are TOML's, except that TOML also escapes the delete character."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _who_played(summary: dict[str, Any], seats: list[int]) -> list[str]:
    """What a table's history knows and the game does not. PHH counts seats from 1."""
    names = {player["seat"]: player["username"] for player in summary["dealtIn"]}
    return [
        f"hand = {summary['number']}\n",
        f"seats = {[seat + 1 for seat in seats]}\n",
        f"players = [{', '.join(toml_text(names.get(seat, '')) for seat in seats)}]\n",
    ]


def _blinds(start: dict[str, Any]) -> list[int]:
    blinds = [0] * len(start["dealtIn"])
    if start["smallBlindSeat"] is None:
        blinds[0] = start["bigBlind"]
    else:
        blinds[:2] = start["smallBlind"], start["bigBlind"]
    for place, entry in enumerate(start["dealtIn"]):
        # PHH has no word for a post, and a positive amount would be a straddle, which acts last.
        # PokerKit reads a negative one as a post. Hands stored in format 1 have no "posted".
        if entry.get("posted"):
            blinds[place] = -start["bigBlind"]
    return blinds
