"""Routes and socket messages for refereed tables."""

from realtime.api.tables import (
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
    spades_moves,
)

GROUPS = [
    creation.routes,
    listing.routes,
    seats.routes,
    hosting.routes,
    links.routes,
    friends.routes,
    play.routes,
    spades_moves.routes,
    chips.routes,
    chips.deposit_routes,
    history.routes,
    socket.routes,
]
