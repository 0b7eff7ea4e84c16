"""Loads a user's bot: a Python file that defines `act(view, prompt)`."""

import inspect
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Act = Callable[[dict[str, Any], dict[str, Any]], dict[str, Any]]


class BadBot(Exception):
    """A file that cannot be used as a bot, and why."""


def load_bot(path: Path) -> Act:
    """Run the file and return its `act`. Each call gives a bot with globals of its own."""
    if not path.is_file():
        raise BadBot(f"There is no file {path}.")
    # As under `python FILE`, a bot may import the modules beside it.
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        names = runpy.run_path(str(path), run_name="tableside_bot")
    except (Exception, SystemExit) as error:
        raise BadBot(f"Cannot load {path}: {type(error).__name__}: {error}") from error
    if not callable(names.get("act")):
        raise BadBot(f"{path} must define a function act(view, prompt).")
    act: Act = names["act"]
    if inspect.iscoroutinefunction(act):
        raise BadBot(f"In {path}, act must be a plain function, not an async one.")
    try:
        inspect.signature(act).bind({}, {})
    except TypeError:
        raise BadBot(f"In {path}, act must take two arguments: view and prompt.") from None
    return act
