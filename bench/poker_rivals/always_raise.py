"""Makes the smallest raise whenever it may, and otherwise calls."""

from typing import Any


def act(view: dict[str, Any], prompt: dict[str, Any]) -> Any:
    last = prompt["legal"][-1]
    return {"type": "raise", "amount": last["min"]} if last["type"] == "raise" else last
