"""The operator's routes. None of them shows a card."""

from typing import Any

from realtime.api.dispatch import Provider
from realtime.api.native.admin import auth, prometheus, status, tables

GROUPS = [status.routes, prometheus.routes, tables.routes]
PROVIDERS: dict[Any, Provider] = {auth.Operator: auth.operator}
