"""Two real servers, each with a cable of its own to the database, and HAProxy in front."""

import http.client
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple

from realtime.runtime.refusal import OperatorError
from sim.pair.haproxy import HaproxyProcess, cable_configuration, pair_configuration
from sim.postgres import USER, free_port
from sim.server_process import ServerProcess

WAIT_SECONDS = 60
LOOK_SECONDS = 0.05
HEALTH_SECONDS = 2.0


class Member(NamedTuple):
    server: ServerProcess
    cable: HaproxyProcess

    def is_serving(self) -> bool:
        return _health(self.server.port) == HTTPStatus.OK

    def is_standing_by(self) -> bool:
        return _health(self.server.port) == HTTPStatus.SERVICE_UNAVAILABLE


@dataclass
class Pair:
    """Its methods block."""

    active: Member
    standby: Member
    proxy: HaproxyProcess

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.proxy.port}"

    @property
    def servers(self) -> list[ServerProcess]:
        return [self.active.server, self.standby.server]

    def await_takeover(self) -> None:
        _wait_for(self.standby.is_serving, "The standby did not take over")
        self.active, self.standby = self.standby, self.active

    def settle(self) -> None:
        """Wait until one serves, whichever it is, the other stands by, and the proxy knows."""

        def is_settled() -> bool:
            if self.standby.is_serving():
                self.active, self.standby = self.standby, self.active
            is_ordered = self.active.is_serving() and self.standby.is_standing_by()
            return is_ordered and _health(self.proxy.port) == HTTPStatus.OK

        _wait_for(is_settled, "The pair did not come back to one server and one standby")


@contextmanager
def open_pair(
    database_ports: Sequence[int], password: str, arguments: Sequence[str]
) -> Iterator[Pair]:
    """`arguments` go to each `tableside serve`."""
    token, members = secrets.token_hex(16), []
    with ExitStack() as cleanup:
        for _ in range(2):
            ends = {free_port(): port for port in database_ports}
            cable = cleanup.enter_context(HaproxyProcess(cable_configuration(ends), max(ends)))
            hosts = ",".join(f"127.0.0.1:{port}" for port in ends)
            url = f"postgresql://{USER}:{password}@{hosts}/postgres"
            server = ServerProcess(
                [*arguments, "--trusted-proxies", "127.0.0.1"],
                {"DATABASE_URL": url, "ADMIN_TOKEN": token},
            )
            members.append(Member(cleanup.enter_context(server), cable))
        port = free_port()
        configuration = pair_configuration(port, [member.server.port for member in members])
        proxy = cleanup.enter_context(HaproxyProcess(configuration, port))
        pair = Pair(members[0], members[1], proxy)
        pair.settle()
        yield pair


def _health(port: int) -> int | None:
    with closing(
        http.client.HTTPConnection("127.0.0.1", port, timeout=HEALTH_SECONDS)
    ) as connection:
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status
        except (OSError, http.client.HTTPException):
            return None


def _wait_for(condition: Callable[[], bool], failure: str) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise OperatorError(f"{failure} within {WAIT_SECONDS} s.")
        time.sleep(LOOK_SECONDS)
