"""table.place's dialect: /v1 lays tabletops out, and /ws plays at them. See docs/tabletop.md."""

from typing import Any

from realtime.api.dispatch import Provider
from realtime.api.routing import Routes
from realtime.api.table_place import files, lobbies, users

GROUPS: list[Routes] = [lobbies.routes, files.routes]
PROVIDERS: dict[Any, Provider] = {users.TabletopUser: users.tabletop_user}
