"""Routes for competitions, the queue and ratings."""

from realtime.api.native.competitions import creation, downloads, queue, reading, running

GROUPS = [
    creation.routes,
    reading.routes,
    downloads.routes,
    running.routes,
    running.operator_routes,
    queue.routes,
]
PROVIDERS = reading.PROVIDERS
