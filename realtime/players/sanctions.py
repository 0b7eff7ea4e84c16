"""What the operator has done to players: mutes, bans, and names that they cannot change."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from realtime.players.digest import digest
from realtime.players.player import Player
from realtime.runtime.context import Runtime
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal


class Sanction(msgspec.Struct, frozen=True, omit_defaults=True):
    at: float
    reason: str = ""
    # For a guest's ban: the network address from which nobody new may come.
    address: str | None = None


class Standing(msgspec.Struct, omit_defaults=True):
    mute: Sanction | None = None
    ban: Sanction | None = None
    # The name that the player had before the operator gave them another.
    former_name: str | None = None
    # Of a deleted player: the `identity` by which they would come back.
    identity: str | None = None


def identity(*, email: str | None = None, subject: str | None = None) -> str:
    return digest(f"email {email}" if email else f"subject {subject}")


class Sanctions:
    def __init__(self, runtime: Runtime) -> None:
        self._records = Records(runtime.journal, "standing", Standing)
        # Only of those with something against them, who may since have been deleted.
        self.by_player: dict[str, Standing] = {}
        self._by_identity: dict[str, str] = {}
        self._banned_addresses: Counter[str] = Counter()
        for player_id, standing in self._records.items():
            self._index(player_id, standing)

    def of(self, player_id: str) -> Standing:
        return self.by_player.get(player_id) or Standing()

    def is_banned(self, player: Player) -> bool:
        return any(standing.ban for standing in self._binding(player))

    def is_muted(self, player: Player) -> bool:
        return any(standing.mute for standing in self._binding(player))

    def is_address_banned(self, address: str) -> bool:
        return address in self._banned_addresses

    def is_identity_banned(self, identity: str) -> bool:
        """Whether it is that of a banned account that has since been deleted."""
        return self.of(self._by_identity.get(identity, "")).ban is not None

    def check_not_banned(self, player: Player) -> None:
        for standing in self._binding(player):
            if standing.ban:
                raise _refusal("BANNED", "You are banned from this server.", standing.ban)

    def check_may_write(self, player: Player) -> None:
        """Call this before a player's words go to any other player."""
        for standing in self._binding(player):
            if standing.mute:
                raise _refusal("MUTED", "The server's operator has muted you.", standing.mute)

    def check_may_rename(self, player: Player) -> None:
        self.check_may_write(player)
        if self.of(player.id).former_name is not None:
            raise Refusal(403, "NAME_FIXED", "The server's operator chose your name, so it stays.")

    def check_address(self, address: str) -> None:
        if self.is_address_banned(address):
            message = "Nobody new may join from your network address. Ask for an invitation."
            raise Refusal(403, "BANNED", message)

    def pass_on(self, identity: str, player_id: str) -> None:
        """Give a new account the mute of the deleted one that it replaces."""
        if former_id := self._by_identity.get(identity):
            with self.changing(former_id) as former, self.changing(player_id) as new:
                new.mute, former.mute = new.mute or former.mute, None

    def forget(self, player: Player) -> None:
        """Keep of a deleted player only what would stop them coming back with a clean record."""
        if player.id not in self.by_player:
            return
        with self.changing(player.id) as standing:
            standing.former_name = None
            if player.account or player.subject:
                email = player.account.email if player.account else None
                standing.identity = identity(email=email, subject=player.subject)
            else:
                standing.mute = None
                standing.ban = standing.ban if standing.ban and standing.ban.address else None

    @contextmanager
    def changing(self, player_id: str) -> Iterator[Standing]:
        """Store what the block makes of a player's standing, unless it raises."""
        standing = msgspec.structs.replace(self.of(player_id))
        yield standing
        if old := self.by_player.pop(player_id, None):
            self._by_identity.pop(old.identity or "", None)
            if old.ban and old.ban.address:
                self._banned_addresses -= Counter([old.ban.address])
        if standing.mute or standing.ban or standing.former_name is not None:
            self._index(player_id, standing)
            self._records.put(player_id, standing)
        elif old:
            self._records.delete(player_id)

    def _binding(self, player: Player) -> list[Standing]:
        """A bot is bound by what stands against its owner too."""
        return [self.by_player[id] for id in (player.id, player.owner_id) if id in self.by_player]

    def _index(self, player_id: str, standing: Standing) -> None:
        self.by_player[player_id] = standing
        if standing.identity:
            self._by_identity[standing.identity] = player_id
        if standing.ban and standing.ban.address:
            self._banned_addresses[standing.ban.address] += 1


def _refusal(code: str, sentence: str, sanction: Sanction) -> Refusal:
    reason = f" The reason: {sanction.reason}" if sanction.reason else ""
    return Refusal(403, code, sentence + reason)
