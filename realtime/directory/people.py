"""What a table is told about players: their names, and their standing with its host."""

from collections.abc import Iterable

from realtime.directory.links import Link, Links
from realtime.games.game import View
from realtime.players.names import distinct_names
from realtime.players.registry import Players
from realtime.table.access import Visitor
from realtime.table.state import BOT_PREFIX, NO_HOST, AccessRules, Table
from realtime.table.view import Names, Person, Views

_UNKNOWN = "Former player"


class People:
    def __init__(self, players: Players, links: Links) -> None:
        self._roster = players.roster
        self._friends = players.friends
        self._sanctions = players.sanctions
        self._links = links

    def visitor(self, rules: AccessRules, player_id: str, join_link: Link | None = None) -> Visitor:
        invite = self._links.invite_for(player_id, rules.id)
        return Visitor(
            player_id,
            is_hosts_friend=self._friends.are_friends(rules.host_id, player_id),
            is_blocked_by_host=self._friends.blocks(rules.host_id, player_id),
            invite=invite.key if invite else None,
            join_link=join_link.key if join_link else None,
        )

    def is_gone(self, player_id: str) -> bool:
        """Whether this is a person who has been deleted or banned."""
        if player := self._roster.find(player_id):
            return self._sanctions.is_banned(player)
        return not player_id.startswith(BOT_PREFIX)

    def person(self, player_id: str) -> Person:
        return Person(player_id, self.names([player_id])[player_id])

    def names(self, player_ids: Iterable[str]) -> Names:
        """No two look alike. Of namesakes, the one who is listed first keeps the plain name."""
        names = Names((id, "Tableside" if id == NO_HOST else _UNKNOWN) for id in player_ids)
        players = [self._roster[id] for id in names if id in self._roster]
        names.update(distinct_names(players))
        names.keyed_bots = {player.id for player in players if player.is_bot}
        return names

    def view(self, table: Table, player_id: str) -> View:
        return self.views(table).whole(player_id)

    def views(self, table: Table) -> Views:
        link_is_out = self._links.has_join_link(table.id)
        return Views(table, lambda: self.names(table.people), join_link_is_out=link_is_out)
