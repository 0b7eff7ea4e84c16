"""Routes and socket messages for refereed tables."""

from realtime.api.native.tables import (
    boards,
    chips,
    creation,
    downloads,
    evening,
    friends,
    history,
    hosting,
    ledger,
    links,
    listing,
    play,
    seats,
    socket,
)

GROUPS = [
    creation.routes,
    listing.routes,
    seats.routes,
    hosting.routes,
    evening.routes,
    links.routes,
    friends.routes,
    play.routes,
    chips.routes,
    history.routes,
    downloads.routes,
    ledger.routes,
    boards.routes,
    socket.routes,
]
