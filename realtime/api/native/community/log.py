"""Reading the log of the operator's acts."""

from realtime.api.native.admin.auth import Operator
from realtime.api.native.admin.tables import Slice
from realtime.api.native.community.shapes import for_the_operator
from realtime.api.routing import Shape
from realtime.community.acts import ActLog, Verb
from realtime.directory.people import People
from realtime.runtime.instants import iso
from realtime.table.view import Instant, Person

operator_routes = for_the_operator()


class LoggedAct(Shape):
    number: int
    at: Instant
    act: Verb
    player: Person | None
    detail: str


class LoggedActs(Shape):
    acts: list[LoggedAct]
    total: int


@operator_routes.get("/api/admin/log")
def read_log(operator: Operator, log: ActLog, people: People, query: Slice) -> LoggedActs:
    """What the operator has done, latest first."""
    rows = [
        LoggedAct(
            act.number,
            iso(act.at),
            act.verb,
            people.person(act.player_id) if act.player_id else None,
            act.detail,
        )
        for act in query.of(list(reversed(log.acts)))
    ]
    return LoggedActs(rows, len(log.acts))
