"""Who may see a table, sit at it, and watch it."""

from typing import get_args

import msgspec

from realtime.players.registry import Players
from realtime.tables.links import Links
from realtime.tables.table import Door, JoinPolicy, Table, Visibility

_POLICIES: tuple[JoinPolicy, ...] = get_args(JoinPolicy)


def policies_for(visibility: Visibility) -> tuple[JoinPolicy, ...]:
    """No policy may be wider than the visibility. The first is the default."""
    return _POLICIES[get_args(Visibility).index(visibility) :]


class Access:
    def __init__(self, players: Players, links: Links) -> None:
        self._friends = players.friends
        self._links = links

    def may_see(self, door: Door, player_id: str) -> bool:
        if door.visibility == "public" or player_id == door.host_id:
            return True
        return door.visibility == "friends-only" and self._is_hosts_friend(door, player_id)

    def policy_admits(self, table: Table, player_id: str) -> bool:
        """Without a link or an invite."""
        if table.join_policy == "open" or player_id == table.host_id:
            return True
        return table.join_policy == "friends-only" and self._is_hosts_friend(table, player_id)

    def may_sit(self, table: Table, player_id: str) -> bool:
        if player_id in table.spectators_only:
            return False
        has_pass = player_id in table.admitted or self.is_invited(table, player_id)
        return has_pass or self.policy_admits(table, player_id)

    def is_invited(self, table: Table, player_id: str) -> bool:
        return self._links.invite_for(player_id, table.id) is not None

    def may_spectate(self, door: Door, player_id: str) -> bool:
        """Whether knowing the table's id is enough to watch it."""
        if player_id == door.host_id:
            return True
        return door.spectating and (not door.chosen_id or self.may_see(door, player_id))

    def may_view(self, table: Table, player_id: str) -> bool:
        """Whether the player gets the table's state and events now."""
        if table.holds(player_id) or player_id == table.host_id:
            return True
        # With spectating off there is no other way to look at the seats before taking one.
        return not table.spectating and table.status == "waiting" and self.may_sit(table, player_id)

    def may_hear(self, player_id: str, event: bytes) -> bool:
        """Chat is addressed when it is said, which leaves out a blocker who comes later."""
        if not event.startswith(b'{"type":"CHAT"'):
            return True
        speaker = msgspec.json.decode(event)["payload"].get("playerId")
        return not self._friends.blocks(player_id, speaker)

    def _is_hosts_friend(self, door: Door, player_id: str) -> bool:
        return self._friends.are_friends(door.host_id, player_id)
