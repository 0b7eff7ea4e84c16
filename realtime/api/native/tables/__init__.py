"""Routes and socket messages for refereed tables."""

from realtime.api.native.tables import (
    chips,
    creation,
    friends,
    history,
    hosting,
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
    links.routes,
    friends.routes,
    play.routes,
    chips.routes,
    history.routes,
    socket.routes,
]
