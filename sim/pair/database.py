"""PostgreSQL with a synchronous replica, on two ports that stay the same."""

import time
from typing import Self

from realtime.runtime.refusal import OperatorError
from sim.postgres import PostgresProcess

FOLLOW_SECONDS = 60
LOOK_SECONDS = 0.05


class ReplicatedDatabase:
    """No commit ends until the replica has it, so a promotion may lose nothing. Methods block."""

    def __init__(self) -> None:
        self.primary = PostgresProcess()
        self._replica: PostgresProcess | None = None
        self.ports: list[int] = []

    def __enter__(self) -> Self:
        self.primary.__enter__()
        try:
            # The replica copies these settings, and keeps them when it is promoted.
            self.primary.sql("ALTER SYSTEM SET wal_retrieve_retry_interval = '100ms'")
            self.primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'")
            self.primary.sql("SELECT pg_reload_conf()")
            self.ports = [self.primary.port, self._add_replica(0)]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        for process in filter(None, (self._replica, self.primary)):
            process.__exit__()

    def restart(self, *, crash: bool) -> None:
        self.primary.stop(crash=crash)
        self.primary.start()
        self._await_replica()

    def promote_replica(self) -> None:
        """The primary dies for good, and a new replica takes its port."""
        assert self._replica is not None
        self.primary.__exit__()
        port, self.primary, self._replica = self.primary.port, self._replica, None
        self.primary.promote()
        self._add_replica(port)

    def _add_replica(self, port: int) -> int:
        self._replica = PostgresProcess(self.primary, port).__enter__()
        self._await_replica()
        return self._replica.port

    def _await_replica(self) -> None:
        deadline = time.monotonic() + FOLLOW_SECONDS
        while "sync" not in self.primary.sql("SELECT sync_state FROM pg_stat_replication").split():
            if time.monotonic() > deadline:
                raise OperatorError(f"The replica did not follow within {FOLLOW_SECONDS} s.")
            time.sleep(LOOK_SECONDS)
