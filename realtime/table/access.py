"""Who may see a table, sit at it, watch it and run it."""

from typing import get_args

import msgspec

from realtime.runtime.refusal import Refusal
from realtime.table.state import AccessRules, Attendance, JoinPolicy, Table, Visibility

_POLICIES: tuple[JoinPolicy, ...] = get_args(JoinPolicy)


class Visitor(msgspec.Struct, gc=False):
    """A player, with what the table cannot know about them by itself."""

    id: str
    is_hosts_friend: bool = False
    is_blocked_by_host: bool = False
    # The keys of their open invite, and of a join link that they have shown.
    invite: str | None = None
    join_link: str | None = None

    @property
    def has_pass(self) -> bool:
        return bool(self.invite or self.join_link)


def policies_for(visibility: Visibility) -> tuple[JoinPolicy, ...]:
    """No policy may be wider than the visibility. The first is the default."""
    return _POLICIES[get_args(Visibility).index(visibility) :]


def policy_fault(visibility: Visibility, policy: JoinPolicy | None) -> str | None:
    allowed = policies_for(visibility)
    if policy in (None, *allowed):
        return None
    return f"A {visibility} table's joinPolicy must be {' or '.join(allowed)}."


def is_barred(rules: AccessRules, visitor: Visitor) -> bool:
    """After a plain kick from a public table, a player may come back."""
    banned = rules.kicked.get(visitor.id)
    if banned is None or visitor.id == rules.host_id:
        return False
    return banned or rules.visibility != "public" or visitor.is_blocked_by_host


def check_not_barred(rules: AccessRules, visitor: Visitor) -> None:
    if is_barred(rules, visitor):
        message = "The host has removed you from this table. Only a new invite lets you back in."
        raise Refusal(403, "FORBIDDEN", message)


def may_see(rules: AccessRules, visitor: Visitor) -> bool:
    """Whether the player may know that the table exists."""
    if rules.visibility == "public" or visitor.id == rules.host_id:
        return True
    return rules.visibility == "friends-only" and visitor.is_hosts_friend


def policy_admits(table: Table, visitor: Visitor) -> bool:
    """Without a link or an invite."""
    if table.join_policy == "open" or visitor.id == table.host_id:
        return True
    return table.join_policy == "friends-only" and visitor.is_hosts_friend


def may_sit(table: Table, visitor: Visitor) -> bool:
    if is_barred(table, visitor):
        return False
    if visitor.has_pass:
        return True
    if visitor.id in table.spectators_only:
        return False
    return visitor.id in table.admitted or policy_admits(table, visitor)


def may_spectate(rules: AccessRules, visitor: Visitor) -> bool:
    """Whether knowing the table's id is enough to watch it."""
    if visitor.id == rules.host_id:
        return True
    if not rules.spectating or is_barred(rules, visitor):
        return False
    return not rules.chosen_id or may_see(rules, visitor)


def belongs(table: Table, player_id: str) -> bool:
    return player_id == table.host_id or table.holds(player_id)


def may_view(table: Table, visitor: Visitor) -> bool:
    """Whether the player gets the table's state and events now."""
    if belongs(table, visitor.id):
        return True
    # With spectating off there is no other way to look at the seats before taking one.
    return not table.spectating and table.status == "waiting" and may_sit(table, visitor)


def check_spectating(table: Table) -> None:
    if not table.spectating:
        raise Refusal(403, "SPECTATING_OFF", "This table does not allow spectators.")


def is_host(table: Table, player_id: str) -> bool:
    return table.controller == "host" and player_id == table.host_id


def check_host(table: Table, player_id: str) -> None:
    if not is_host(table, player_id):
        raise Refusal(403, "NOT_HOST", "Only the host can do that.")


def is_stuck_without_host(table: Table) -> bool:
    long_away = table.attendance(table.host_id) >= Attendance.LONG_AWAY
    waits = long_away and table.controller == "host" and not table.finished
    return waits and not table.format.is_under_way(table)


def may_act_as_host(table: Table, player_id: str, *, join_link_is_out: bool) -> bool:
    """Whether the player may add bots and start: the host, or anybody whom the host holds up.

    A host who has sent a link may be in another app, fetching the player that it is for.
    """
    if is_host(table, player_id):
        return True
    stuck = not join_link_is_out and is_stuck_without_host(table)
    return stuck and table.seat_of(player_id) is not None
