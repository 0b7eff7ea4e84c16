"""Routes for tabletop lobbies, and their relay."""

from realtime.api.routing import Routes
from realtime.api.tabletop import files, lobbies

GROUPS: list[Routes] = [lobbies.routes, files.routes]
