"""table.place's dialect: /v1 lays tabletops out, and /ws plays at them. See docs/tabletop.md."""

from realtime.api.routing import Routes
from realtime.api.table_place import files, lobbies

GROUPS: list[Routes] = [lobbies.routes, files.routes]
