"""Where a server's data is kept: in a folder, or in a database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from realtime.runtime.refusal import OperatorError
from realtime.runtime.shared.database import Unreachable

if TYPE_CHECKING:
    from realtime.runtime.shared.postgres import Postgres


@dataclass(frozen=True)
class DatabaseUrl:
    """It holds a password, so it never prints itself."""

    secret: str = field(repr=False)
    # The data folder that would have been used without it.
    in_place_of: Path = Path("data")

    def __str__(self) -> str:
        return "the database"


Place = Path | DatabaseUrl


@contextmanager
def open_postgres(url: DatabaseUrl) -> Iterator["Postgres"]:
    try:
        from realtime.runtime.shared.postgres import Postgres
    except ImportError:
        raise OperatorError(
            'DATABASE_URL is set, and PostgreSQL needs an extra: pip install ".[postgres]". '
            "To use a data folder, give --data-dir."
        ) from None
    try:
        with closing(Postgres(url.secret)) as database:
            yield database
    except Unreachable as error:
        raise OperatorError(f"Cannot reach the database: {error}") from None
