"""What the process takes of its machine."""

import contextlib
import resource
import time
from pathlib import Path

import msgspec
import psutil


class Resources(msgspec.Struct, rename="camel"):
    """Of the server's own process: the bots' search runs in others."""

    pid: int
    rss_bytes: int
    cpu_seconds: float
    descriptors: int
    descriptor_limit: int
    data_bytes: int
    disk_free_bytes: int


def read_resources(store: Path | None) -> Resources:
    """The simulator's store is in memory, and has no file."""
    process = psutil.Process()
    data_bytes = free_bytes = 0
    if store is not None:
        with contextlib.suppress(FileNotFoundError):
            free_bytes = psutil.disk_usage(str(store.parent)).free
            data_bytes = sum(file.stat().st_size for file in store.parent.glob(f"{store.name}*"))
    return Resources(
        pid=process.pid,
        rss_bytes=process.memory_info().rss,
        cpu_seconds=time.process_time(),
        descriptors=process.num_fds(),
        descriptor_limit=resource.getrlimit(resource.RLIMIT_NOFILE)[0],
        data_bytes=data_bytes,
        disk_free_bytes=free_bytes,
    )
