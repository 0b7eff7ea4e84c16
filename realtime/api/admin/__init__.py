"""The operator's routes. None of them shows a card."""

from typing import Any

from realtime.api.admin import auth, prometheus, status, tables
from realtime.api.dispatch import Provider

GROUPS = [status.routes, prometheus.routes, tables.routes]
PROVIDERS: dict[Any, Provider] = {auth.Operator: auth.operator}
