"""A table's view, whatever its game."""

from realtime.api.openapi.schemas import AnyOf
from realtime.table.view import WaitingView


class TableView(AnyOf):
    """A table, as the caller may see it."""

    # Each game that a server offers adds its own.
    options = (WaitingView,)
