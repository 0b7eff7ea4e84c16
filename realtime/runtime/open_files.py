"""The limit on open files, which is also the limit on sockets."""

import contextlib
import resource

# macOS reports no hard limit and then refuses anything over its own.
_CANDIDATES = (1_048_576, 65_536, 24_576, 10_240)


def raise_open_file_limit() -> int:
    """Raise this process's limit as far as it may go, and return it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for candidate in _CANDIDATES:
        wanted = candidate if hard == resource.RLIM_INFINITY else min(candidate, hard)
        if wanted <= soft:
            break
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
    return soft
