"""Checks or calls, whatever it holds."""

from typing import Any


def act(view: dict[str, Any], prompt: dict[str, Any]) -> Any:
    return prompt["legal"][1]
