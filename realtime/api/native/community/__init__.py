"""Routes for running a community."""

from realtime.api.native.community import (
    access,
    log,
    notice,
    passwords,
    players,
    reports,
    tabletops,
)

GROUPS = [
    access.routes,
    reports.routes,
    players.operator_routes,
    passwords.operator_routes,
    reports.operator_routes,
    access.operator_routes,
    notice.operator_routes,
    tabletops.operator_routes,
    log.operator_routes,
]
