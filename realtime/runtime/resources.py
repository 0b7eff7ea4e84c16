"""What the process takes of its machine."""

import contextlib
import resource
import time
from pathlib import Path

import msgspec
import psutil

from realtime.runtime.data_folder import database_path


class Resources(msgspec.Struct, rename="camel"):
    """Of the server's own process: the bots' search runs in others."""

    pid: int
    rss_bytes: int
    cpu_seconds: float
    descriptors: int
    descriptor_limit: int
    data_bytes: int
    disk_free_bytes: int


def read_resources(data_dir: Path) -> Resources:
    process = psutil.Process()
    data_bytes = free_bytes = 0
    # The simulator's data is in memory, and has no folder.
    with contextlib.suppress(FileNotFoundError):
        free_bytes = psutil.disk_usage(str(data_dir)).free
        files = data_dir.glob(f"{database_path(data_dir).name}*")
        data_bytes = sum(file.stat().st_size for file in files)
    return Resources(
        pid=process.pid,
        rss_bytes=process.memory_info().rss,
        cpu_seconds=time.process_time(),
        descriptors=process.num_fds(),
        descriptor_limit=resource.getrlimit(resource.RLIMIT_NOFILE)[0],
        data_bytes=data_bytes,
        disk_free_bytes=free_bytes,
    )
