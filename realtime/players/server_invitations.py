"""The operator's invitations to the server. A player is invited for as long as theirs stands."""

import msgspec

from realtime.players.digest import token_digest
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

MAX_INVITATIONS = 10_000


class ServerInvitation(msgspec.Struct, kw_only=True):
    id: str
    note: str
    made_at: float
    # None where the operator has invited a player who was here already.
    code_digest: str | None = None
    # These two limit the code, and not the stay of those who have used it.
    uses_left: int = 0
    expires_at: float = 0
    player_ids: list[str] = []


class ServerInvitations:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._records = Records(runtime.journal, "server_invitation", ServerInvitation)
        # Oldest first.
        self.by_id: dict[str, ServerInvitation] = {}
        self._by_code: dict[str, ServerInvitation] = {}
        self._by_player: dict[str, ServerInvitation] = {}
        for _, invitation in sorted(self._records.items(), key=lambda item: item[1].made_at):
            self._index(invitation)

    def of(self, player_id: str) -> ServerInvitation | None:
        return self._by_player.get(player_id)

    def with_code(self, code: str) -> ServerInvitation | None:
        """The invitation that this code can still be used for."""
        found = self._by_code.get(token_digest(code)) if code else None
        is_live = found and found.uses_left and self._runtime.clock.now() < found.expires_at
        return found if is_live else None

    def make(self, note: str, uses: int, seconds: float) -> tuple[ServerInvitation, str]:
        """An invitation and its code, which is not stored."""
        invitation, code = self._new(note), self._runtime.new_id()
        invitation.code_digest, invitation.uses_left = token_digest(code), uses
        invitation.expires_at = invitation.made_at + seconds
        self._save(invitation)
        return invitation, code

    def make_for(self, player_id: str, note: str) -> ServerInvitation:
        if self.of(player_id):
            raise Refusal(409, "ALREADY_INVITED", "That player is invited already.")
        invitation = self._new(note)
        invitation.player_ids.append(player_id)
        self._save(invitation)
        return invitation

    def use(self, invitation: ServerInvitation, player_id: str) -> None:
        invitation.uses_left -= 1
        invitation.player_ids.append(player_id)
        self._save(invitation)

    def give_back(self, player_id: str) -> None:
        """Undo `use`, for a sign-up that has failed."""
        if invitation := self.of(player_id):
            invitation.uses_left += 1
            self.forget(player_id)

    def forget(self, player_id: str) -> None:
        if invitation := self._by_player.pop(player_id, None):
            invitation.player_ids.remove(player_id)
            if invitation.code_digest:
                self._save(invitation)
            else:
                self.withdraw(invitation.id)

    def withdraw(self, typed_id: str) -> ServerInvitation:
        invitation = self.by_id.pop(as_uuid(typed_id) or "", None)
        if invitation is None:
            raise Refusal(404, "INVITATION_NOT_FOUND", "There is no such invitation.")
        self._by_code.pop(invitation.code_digest or "", None)
        for player_id in invitation.player_ids:
            del self._by_player[player_id]
        self._records.delete(invitation.id)
        return invitation

    def _new(self, note: str) -> ServerInvitation:
        if len(self.by_id) >= MAX_INVITATIONS:
            message = f"The limit is {MAX_INVITATIONS:,} invitations. Withdraw some."
            raise Refusal(429, "LIMIT_REACHED", message)
        runtime = self._runtime
        return ServerInvitation(id=runtime.new_id(), note=note, made_at=runtime.clock.now())

    def _save(self, invitation: ServerInvitation) -> None:
        self._index(invitation)
        self._records.put(invitation.id, invitation)

    def _index(self, invitation: ServerInvitation) -> None:
        self.by_id[invitation.id] = invitation
        if invitation.code_digest:
            self._by_code[invitation.code_digest] = invitation
        self._by_player |= dict.fromkeys(invitation.player_ids, invitation)
