"""Ctrl-C and SIGTERM as a cancellation, so that a command can tidy up."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import trio

EXIT_INTERRUPTED = 128 + signal.SIGINT


@contextmanager
def until_interrupted() -> Iterator[trio.CancelScope]:
    """Cancel the block on either signal. Unlike a nursery, it wraps no exception in a group."""
    scope, token = trio.CancelScope(), trio.lowlevel.current_trio_token()
    before = {
        number: signal.signal(number, lambda *_: token.run_sync_soon(scope.cancel))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        with scope:
            yield scope
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
