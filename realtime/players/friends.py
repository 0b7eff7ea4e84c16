"""Friendships, requests for them, and blocks."""

from collections.abc import Mapping, Sized

from realtime.players.notices import Blocked, FriendshipChanged, Notices
from realtime.players.player import Player
from realtime.players.relation import Relation
from realtime.runtime.context import Runtime
from realtime.runtime.instants import MINUTE
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import ServerMessage

MAX_FRIENDS = 500
MAX_REQUESTS = 200
MAX_BLOCKS = 1000
REQUESTS_PER_PLAYER = (100, 15 * MINUTE)


class FriendRequestReceived(ServerMessage):
    type = "FRIEND_REQUEST_RECEIVED"
    from_player_id: str
    from_username: str


class FriendRequestAccepted(FriendRequestReceived):
    type = "FRIEND_REQUEST_ACCEPTED"


class Friends:
    def __init__(self, runtime: Runtime, notices: Notices) -> None:
        self._notices = notices
        self._runtime = runtime
        # A friendship is an arrow each way.
        self._friends = Relation(runtime.journal, "friend")
        self._requests = Relation(runtime.journal, "friend_request")
        self._blocks = Relation(runtime.journal, "block")
        self._rate = runtime.rate_limit(*REQUESTS_PER_PLAYER, "friend requests")

    def statistics(self) -> dict[str, int]:
        return {
            "friendships": len(self._friends) // 2,
            "friend_requests": len(self._requests),
            "blocks": len(self._blocks),
        }

    def are_friends(self, a: str, b: str) -> bool:
        return self._friends.has(a, b)

    def of(self, player_id: str) -> Mapping[str, float]:
        """Each friend's id, and since when."""
        return self._friends.targets(player_id)

    def pending_for(self, player_id: str) -> Mapping[str, float]:
        """Who has asked this player, and when."""
        return self._requests.sources(player_id)

    def asked_by(self, player_id: str) -> Mapping[str, float]:
        """Whom this player has asked, and when."""
        return self._requests.targets(player_id)

    def blocked_by(self, player_id: str) -> Mapping[str, float]:
        """Whom this player blocks, and since when."""
        return self._blocks.targets(player_id)

    def blocks(self, blocker: str, target: str) -> bool:
        return self._blocks.has(blocker, target)

    def blocked_either_way(self, a: str, b: str) -> bool:
        return self.blocks(a, b) or self.blocks(b, a)

    def request(self, player: Player, other: Player) -> None:
        """Ask for a friendship. If the other has asked already, this accepts."""
        self._check_approach(player, other)
        if self.are_friends(player.id, other.id):
            raise Refusal(409, "ALREADY_FRIENDS", "You are friends already.")
        if self._requests.has(player.id, other.id):
            raise Refusal(409, "ALREADY_REQUESTED", "You have asked this player already.")
        if self._requests.has(other.id, player.id):
            self.accept(player, other)
            return
        _check_room(self.of(player.id), MAX_FRIENDS, "friends")
        _check_room(self._requests.targets(player.id), MAX_REQUESTS, "unanswered requests sent")
        _check_room(self.pending_for(other.id), MAX_REQUESTS, "requests waiting for one player")
        self._rate.spend(player.id)
        self._requests.add(player.id, other.id, self._runtime.clock.now())
        self._tell(other, FriendRequestReceived, player)

    def accept(self, player: Player, requester: Player) -> None:
        self._check_approach(player, requester)
        self._check_asked(player, requester)
        _check_room(self.of(player.id), MAX_FRIENDS, "friends")
        _check_room(self.of(requester.id), MAX_FRIENDS, "friends, which that player has")
        now = self._runtime.clock.now()
        self._requests.discard(requester.id, player.id)
        self._friends.add(player.id, requester.id, now)
        self._friends.add(requester.id, player.id, now)
        self._tell(requester, FriendRequestAccepted, player)
        self._changed(player.id, requester.id)

    def decline(self, player: Player, requester: Player) -> None:
        _check_distinct(player, requester)
        self._check_asked(player, requester)
        self._requests.discard(requester.id, player.id)

    def unfriend(self, player: Player, friend: Player) -> None:
        _check_distinct(player, friend)
        if not self.are_friends(player.id, friend.id):
            raise Refusal(404, "NOT_FRIENDS", "You are not friends with this player.")
        self._part(player.id, friend.id)

    def block(self, player: Player, target: Player) -> None:
        _check_distinct(player, target)
        if self.blocks(player.id, target.id):
            return
        _check_room(self.blocked_by(player.id), MAX_BLOCKS, "blocked players")
        self._blocks.add(player.id, target.id, self._runtime.clock.now())
        self._requests.discard_both(player.id, target.id)
        if self.are_friends(player.id, target.id):
            self._part(player.id, target.id)
        self._notices.tell(Blocked(player.id, target.id))

    def unblock(self, player: Player, target: Player) -> None:
        _check_distinct(player, target)
        if not self.blocks(player.id, target.id):
            raise Refusal(404, "NOT_BLOCKED", "You have not blocked this player.")
        self._blocks.discard(player.id, target.id)

    def forget(self, player_id: str) -> None:
        for friend_id in list(self.of(player_id)):
            self._part(player_id, friend_id)
        self._requests.forget(player_id)
        self._blocks.forget(player_id)

    def _check_approach(self, player: Player, other: Player) -> None:
        _check_distinct(player, other)
        if self.blocked_either_way(player.id, other.id):
            raise Refusal(403, "BLOCKED", "You cannot be friends with this player.")

    def _check_asked(self, player: Player, requester: Player) -> None:
        if not self._requests.has(requester.id, player.id):
            raise Refusal(404, "NO_REQUEST", "There is no friend request from this player.")

    def _part(self, a: str, b: str) -> None:
        self._friends.discard_both(a, b)
        self._changed(a, b)

    def _changed(self, a: str, b: str) -> None:
        self._notices.tell(FriendshipChanged(a, b, self.are_friends(a, b)))

    def _tell(self, hearer: Player, kind: type[FriendRequestReceived], sender: Player) -> None:
        self._runtime.hub.tell(hearer.id, kind(sender.id, sender.username))


def _check_distinct(player: Player, other: Player) -> None:
    if player is other:
        raise Refusal(400, "OWN_ID", "That is your own id.")


def _check_room(held: Sized, limit: int, what: str) -> None:
    if len(held) >= limit:
        raise Refusal(429, "LIMIT_REACHED", f"The limit is {limit} {what}.")
