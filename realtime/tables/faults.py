"""A command that raises leaves its table half changed, so the table is read back from disk."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from realtime.runtime.refusal import Refusal
from realtime.tables.table import Table

Params = ParamSpec("Params")
Result = TypeVar("Result")


class Commands(Protocol):
    @property
    def recover(self) -> Callable[[Table], None]:
        """Called while the exception is being handled."""


Owner = TypeVar("Owner", bound=Commands)


def command(
    method: Callable[Concatenate[Owner, Table, Params], Result],
) -> Callable[Concatenate[Owner, Table, Params], Result]:
    """Mark a method that changes the table which is its first argument."""

    @wraps(method)
    def guarded(
        self: Owner, table: Table, /, *args: Params.args, **kwargs: Params.kwargs
    ) -> Result:
        try:
            return method(self, table, *args, **kwargs)
        except Refusal:
            raise
        except Exception:
            self.recover(table)
            message = "The table failed, and was put back to its last change. The log says why."
            raise Refusal(500, "TABLE_FAULT", message) from None

    return guarded
