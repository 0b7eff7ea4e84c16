"""Talk at a table."""

from collections.abc import Callable, Collection

import msgspec

from realtime.games.events import event
from realtime.runtime.refusal import Refusal
from realtime.table.change import Change, PlayerCommand
from realtime.table.events import ChatLine
from realtime.table.state import Table
from realtime.table.stream import Secret, Update

MAX_CHARACTERS = 500
_START_OF_LINE = b'{"type":"%s"' % ChatLine.type.encode()


class Say(PlayerCommand):
    username: str
    text: str
    line_id: str | None
    # Those at the table who block the speaker.
    blockers: Collection[str]

    def apply(self, table: Table, change: Change) -> None:
        table.require_seat(self.player_id)
        text = self.text.strip()
        if not 0 < len(text) <= MAX_CHARACTERS:
            message = f"A chat message has from 1 to {MAX_CHARACTERS} characters."
            raise Refusal(400, "BAD_MESSAGE", message)
        line = event(ChatLine.type, ChatLine(self.player_id, self.username, text, self.line_id))
        # Naming the hearers keeps the line from anybody who comes later and resumes.
        hearers = [other for other in within_earshot(table) if other not in self.blockers]
        change.events.append(Secret(line.json, hearers, in_room_only=True))


def within_earshot(table: Table) -> list[str]:
    return list(dict.fromkeys((*table.people, *table.connected)))


def without_lines_of(update: Update, is_gone: Callable[[str], bool]) -> Update:
    """A line is the one event that holds a name, so it is not repeated once its speaker is gone."""

    def is_kept(item: bytes | Secret) -> bool:
        if isinstance(item, Secret) and item.in_room_only and item.json.startswith(_START_OF_LINE):
            return not is_gone(msgspec.json.decode(item.json)["payload"]["playerId"])
        return True

    return msgspec.structs.replace(update, events=list(filter(is_kept, update.events)))
