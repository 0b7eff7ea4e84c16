"""All the work of a provisioning request, as a pure function that a worker process can run."""

from random import Random
from typing import NamedTuple

from realtime.runtime.wire import encode_json
from realtime.tabletop.composing import Composition
from realtime.tabletop.documents import dry_run, manifest
from realtime.tabletop.request import read_request
from realtime.tabletop.snapshots import first_snapshot


class Prepared(NamedTuple):
    """The last three are encoded, which costs the event loop no more than a copy."""

    name: str
    seats: int
    expires_at: float
    report: bytes
    manifest: bytes
    snapshot: bytes


def prepare(body: bytes, spare_name: str, now: float, seed: int) -> Prepared:
    """`spare_name` is used if the request gives none, and `seed` decides the shuffles."""
    plan = read_request(body)
    composition = Composition(plan.arrangement, plan.snap_points, Random(seed))
    name = plan.name or spare_name
    return Prepared(
        name=name,
        seats=plan.arrangement.layout.seats,
        expires_at=now + plan.ttl_seconds,
        report=encode_json(dry_run(name, plan, composition)),
        manifest=encode_json(manifest(name, plan, now)),
        snapshot=first_snapshot(composition.state),
    )
