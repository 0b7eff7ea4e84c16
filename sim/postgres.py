"""A real PostgreSQL of our own on loopback, to stop, start and promote."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Self

from realtime.runtime.refusal import OperatorError

USER = "tableside"
COMMAND_SECONDS = 120
# Waits for its input to close, which happens however the parent ends.
_TIDY_UP = 'read -r _; "$0" stop -s -m immediate -D "$1/data"; rm -rf "$1"'


def postgres_programs() -> Path | None:
    """The folder with `initdb` and `pg_ctl`. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or (debian[-1] if debian else None)
    return Path(found).resolve().parent if found else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class PostgresProcess:
    """Runs for the length of a `with` block, or until this process dies. Its methods block.

    With `replica_of`, it starts as a copy of that one, and follows it until it is promoted.
    """

    def __init__(self, replica_of: "PostgresProcess | None" = None, port: int = 0) -> None:
        if (programs := postgres_programs()) is None:
            raise OperatorError("This needs PostgreSQL's own programs, such as initdb, on PATH.")
        self._programs = programs
        self._primary = replica_of
        self.port = port or free_port()
        self.password: str = replica_of.password if replica_of else secrets.token_hex(12)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="tableside-postgres-"))
        self._data = self._folder / "data"

    def __enter__(self) -> Self:
        if self._user:
            shutil.chown(self._folder, self._user)
        self._tether = subprocess.Popen(
            ["sh", "-c", _TIDY_UP, self._programs / "pg_ctl", self._folder],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd="/",
            user=self._user,
            start_new_session=True,
        )
        try:
            self._make_data()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._tether.communicate()

    def url(self, database: str = "postgres", port: int = 0) -> str:
        """`port` is that of a proxy in front of it."""
        return f"postgresql://{USER}:{self.password}@127.0.0.1:{port or self.port}/{database}"

    def start(self) -> None:
        where = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._control("start", "-l", str(self._folder / "log"), "-o", where)

    def stop(self, *, crash: bool = False) -> None:
        self._control("stop", "-m", "immediate" if crash else "fast")

    def promote(self) -> None:
        self._control("promote")

    def sql(self, statement: str, database: str = "postgres") -> str:
        """Run one statement, and return what it prints."""
        return self._run("psql", "-XAtq", "-d", self.url(database), "-c", statement).strip()

    def _make_data(self) -> None:
        if self._primary:
            source = self._primary.url()
            self._run("pg_basebackup", "-D", str(self._data), "-d", source, "-NR", "-c", "fast")
            return
        password_file = self._folder / "password"
        password_file.write_text(self.password)
        password_file.chmod(0o644)
        access = ("-U", USER, "-A", "scram-sha-256", f"--pwfile={password_file}")
        self._run("initdb", "-D", str(self._data), "-N", "-E", "UTF8", "--no-locale", *access)

    def _control(self, *arguments: str) -> None:
        self._run("pg_ctl", "-w", "-D", str(self._data), *arguments)

    def _run(self, program: str, *arguments: str) -> str:
        done = subprocess.run(
            [self._programs / program, *arguments],
            env={"PATH": os.environ["PATH"], "HOME": str(self._folder), "LC_ALL": "C"},
            cwd=self._folder,
            user=self._user,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=COMMAND_SECONDS,
            start_new_session=True,
        )
        if done.returncode:
            raise OperatorError(f"{program} failed: {done.stderr.strip()}")
        return done.stdout
