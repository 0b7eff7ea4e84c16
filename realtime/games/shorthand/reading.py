"""Reading steps, as a client does."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


class Reader:
    """Holds a view, and replaces it at each edit. A view that was handed out never changes."""

    def __init__(self, view: dict[str, Any], shorthand: Mapping[str, Any]) -> None:
        self.view = view
        self._lists = shorthand["lists"]
        self._phrases = shorthand["phrases"]

    def follow(self, steps: Iterable[Any]) -> list[dict[str, Any]]:
        """Take in one change, and return its events."""
        self.view = {**self.view, "seq": self.view["seq"] + 1}
        events: list[dict[str, Any]] = []
        for step in steps:
            if isinstance(step, list) and isinstance(step[0], int):
                args = step[1:]
                for template in self._phrases[step[0]]:
                    self._run(self._fill(template, args), events)
            else:
                self._run(step, events)
        return events

    def _run(self, step: Any, events: list[dict[str, Any]]) -> None:
        if isinstance(step, dict):
            events.append(step)
        else:
            self.view = _edited(self.view, *step)

    def _fill(self, template: Any, args: Sequence[Any]) -> Any:
        if isinstance(template, list):
            return [self._fill(item, args) for item in template]
        if not isinstance(template, dict):
            return template
        if "$arg" in template:
            value = args[template["$arg"]]
            is_index = "$in" in template and value is not None
            return self._lists[template["$in"]][value] if is_index else value
        if "$view" in template:
            value = self.view
            for key in self._fill(template["$view"], args):
                value = value[key]
            return value
        if "$each" in template:
            items = self._fill(template["$each"], args)
            return [self._fill(template["$as"], [item]) for item in items]
        return {key: self._fill(item, args) for key, item in template.items()}


def _edited(old: Any, verb: str, path: Sequence[Any], value: Any = None) -> Any:
    if not path:
        return [*old, value] if verb == "add" else value
    new, key = old.copy(), path[0]
    if len(path) > 1 or verb == "add":
        new[key] = _edited(old[key], verb, path[1:], value)
    elif verb == "set":
        new[key] = value
    elif isinstance(new, list) or key in new:
        del new[key]
    return new
