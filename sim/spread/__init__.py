"""Spreads jobs over this machine's cores, or over a Dask cluster.

Either way a job runs in a child process that does one job at a time, so it gives the same result
wherever it runs, and can take nothing else down with it. `inside` has what a job may call.
"""

from collections.abc import Iterable
from pathlib import Path

from realtime.runtime.refusal import OperatorError
from sim.spread.base import Spread
from sim.spread.child import Lost
from sim.spread.local import LocalSpread

__all__ = ["Lost", "Spread", "open_spread"]


def open_spread(
    workers: int | None, cluster: str | None, files: Iterable[str | Path] = ()
) -> Spread:
    """For a `with` block. The jobs find each of `files` with `inside.shipped`."""
    if cluster is None:
        return LocalSpread(workers or 1)
    try:
        from sim.spread.cluster import ClusterSpread
    except ModuleNotFoundError:
        raise OperatorError(
            '--cluster needs Dask. In a clone of Tableside, run: pip install ".[cluster]"'
        ) from None
    return ClusterSpread(cluster, workers, files)
