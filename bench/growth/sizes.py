"""How big a run is."""

from typing import NamedTuple

from bench.comparison import TARGET_LOAD


class Sizes(NamedTuple):
    """The defaults are the sizes that the targets name."""

    rate: int = TARGET_LOAD
    seconds: float = 10.0
    table_counts: tuple[int, int, int] = (100, 1000, 4500)
    stored_tables: int = 10_000
    lobby_sockets: int = 1000
    finished_games: int = 1000

    @property
    def most_tables(self) -> int:
        return self.table_counts[-1]


SMALL = Sizes(250, 2.0, (10, 56, 112), 300, 50, 20)
