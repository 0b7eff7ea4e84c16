"""The operator's acts on players and on who may come in. Each is logged in the same commit."""

from realtime.community.acts import ActLog
from realtime.community.addresses import objection_to_address_ban
from realtime.competitions.queue import Queue
from realtime.players.admission import Closed
from realtime.players.names import clean_name, fold
from realtime.players.notices import Banned
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.players.sanctions import Sanction
from realtime.runtime.context import Runtime
from realtime.runtime.refusal import Refusal
from realtime.tabletop.outlet import Visit
from realtime.tabletop.relay import Relay


class Moderation:
    """An undoing takes an id, since a ban can outlast its player."""

    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        queue: Queue,
        relay: Relay,
        log: ActLog,
    ) -> None:
        self._runtime = runtime
        self._players = players
        self._sanctions = players.sanctions
        self._queue = queue
        self._relay = relay
        self._log = log

    def mute(self, player: Player, reason: str) -> None:
        with self._sanctions.changing(player.id) as standing:
            standing.mute = Sanction(self._runtime.clock.now(), reason)
        self._log.add("mute", player.id, reason)

    def unmute(self, player_id: str) -> None:
        with self._sanctions.changing(player_id) as standing:
            if standing.mute is None:
                raise Refusal(409, "NOT_MUTED", "That player is not muted.")
            standing.mute = None
        self._log.add("unmute", player_id)

    def ban(self, player: Player, reason: str, with_address: bool | None) -> str:
        """Returns what became of the address. With None, a guest's is banned where that is safe."""
        objection = objection_to_address_ban(player, self._runtime.config)
        if with_address and objection and objection.is_final:
            message = f"The address cannot be banned: {objection.why}."
            raise Refusal(409, "ADDRESS_NOT_BANNABLE", message)
        with self._sanctions.changing(player.id) as standing:
            earlier = standing.ban or Sanction(0)
            if with_address is None:
                with_address = objection is None or earlier.address is not None
            address = player.origin.address if with_address and player.origin else None
            standing.ban = Sanction(self._runtime.clock.now(), reason or earlier.reason, address)
        self._close_sockets()
        for each in (player, *self._players.roster.bots_of(player.id)):
            self._players.notices.tell(Banned(each.id))
        self._log.add(
            "ban", player.id, f"{reason} (with the address)".strip() if address else reason
        )
        if address:
            return f"Nobody new can join from {address}."
        if objection and player.is_guest:
            return f"Their address is not banned: {objection.why}."
        return ""

    def unban(self, player_id: str) -> None:
        with self._sanctions.changing(player_id) as standing:
            if standing.ban is None:
                raise Refusal(409, "NOT_BANNED", "That player is not banned.")
            standing.ban = None
        self._log.add("unban", player_id)

    def rename(self, player: Player, typed_name: str) -> None:
        """The player cannot change the new name."""
        before = player.name
        with self._sanctions.changing(player.id) as standing:
            self._set_name(player, clean_name(typed_name))
            standing.former_name = standing.former_name or before
        self._log.add("rename", player.id, f"{before} → {player.name}")

    def restore_name(self, player: Player) -> None:
        before = player.name
        with self._sanctions.changing(player.id) as standing:
            if standing.former_name is None:
                raise Refusal(409, "NOT_RENAMED", "That player has the name that they chose.")
            self._set_name(player, standing.former_name)
            standing.former_name = None
        self._log.add("restore-name", player.id, f"{before} → {player.name}")

    def close(self, what: Closed) -> None:
        self._players.admission.close(what)
        self._close_sockets()
        if what == "nothing":
            self._log.add("open")
        else:
            self._log.add("close", detail=what)

    def withdraw_invitation(self, typed_id: str) -> None:
        invitation = self._players.admission.invitations.withdraw(typed_id)
        self._close_sockets()
        player_id = None if invitation.code_digest else invitation.player_ids[0]
        self._log.add(
            "withdraw-invitation", player_id, f"{invitation.id} {invitation.note}".strip()
        )

    def _set_name(self, player: Player, name: str) -> None:
        if player.account:
            self._players.registration.check_name(player.id, name)
        siblings = self._players.roster.bots_of(player.owner_id) if player.owner_id else []
        if any(fold(bot.name) == fold(name) for bot in siblings if bot is not player):
            raise Refusal(409, "NAME_TAKEN", "Its owner has another bot of that name.")
        self._players.roster.rename(player, name)
        # It would bring another name, once its link was opened.
        self._players.registration.signups.discard(player.id)

    def _close_sockets(self) -> None:
        """Of all who may no longer be here. They leave the queue too, or they would be matched."""
        admission, find = self._players.admission, self._players.find
        hub, queue = self._runtime.hub, self._queue
        for player_id in dict.fromkeys([*hub.player_ids(), *queue.tickets]):
            if (player := find(player_id)) and not admission.may_stay(player):
                hub.shut_out(player_id)
                queue.leave(player_id)
        self._relay.keep_only(self._may_stay_at_tabletop)

    def _may_stay_at_tabletop(self, visit: Visit) -> bool:
        admission = self._players.admission
        if visit.member:
            return admission.may_stay(visit.member)
        return admission.may_stay_nameless(visit.address)
