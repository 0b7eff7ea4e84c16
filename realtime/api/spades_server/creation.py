"""Creating a Spades table from a body that has the game's settings beside the table's options."""

from collections.abc import Callable
from typing import Any

from realtime.api.decoding import to_shape
from realtime.api.native.tables.lookups import AtTable
from realtime.engine.opening import TableOptions, option_faults
from realtime.games.spades import Spades
from realtime.games.spades.settings import SpadesSettings
from realtime.games.validation import (
    InvalidSettings,
    check_settings,
    setting_names,
    unknown_setting,
)
from realtime.runtime.refusal import Refusal
from realtime.table.state import JoinPolicy, Table, Visibility


class SpadesTable(AtTable):
    name: str | None
    visibility: Visibility
    join_policy: JoinPolicy
    spectating: bool


def create_spades(body: dict[str, Any], create: Callable[..., Table]) -> SpadesTable:
    options = to_shape(body, TableOptions)
    for _, message in option_faults(options):
        raise Refusal(400, "INVALID_BODY", message)
    given = {key: body[key] for key in body if key not in TableOptions.__struct_encode_fields__}
    known = setting_names(SpadesSettings)
    for key in given:
        if key not in known:
            message = unknown_setting(key, known + TableOptions.__struct_encode_fields__)
            raise Refusal(400, "INVALID_BODY", message)
    try:
        settings = check_settings(SpadesSettings, given)
    except InvalidSettings as error:
        raise Refusal(400, "INVALID_BODY", f"{error}.") from None
    table = create(Spades(settings=settings), options)
    return SpadesTable(table.id, table.name, table.visibility, table.join_policy, table.spectating)
