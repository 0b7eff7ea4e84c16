"""Who may use the server: every way in asks here, once it knows who is calling."""

from typing import Literal

from realtime.players.player import Origin, Player
from realtime.players.roster import Roster
from realtime.players.sanctions import Sanctions
from realtime.players.server_invitations import ServerInvitation, ServerInvitations
from realtime.runtime.context import Runtime
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request

INVITATION_HEADER = "x-invitation"
BAD_INVITATION = "Your invitation is used up, out of date, withdrawn or mistyped."

# What is closed to all but the invited. Each closes what the one before it does, and more.
Closed = Literal["nothing", "sign-ups", "newcomers", "server"]

_WHY_NOT = {
    "sign-ups": "New accounts on this server are by invitation only.",
    "newcomers": "New players join this server by invitation only.",
    "server": "This server is open to invited players only.",
}


class Admission:
    def __init__(self, runtime: Runtime, roster: Roster, sanctions: Sanctions) -> None:
        self._roster = roster
        self.sanctions = sanctions
        self._stored = Records(runtime.journal, "admission", str)
        self.invitations = ServerInvitations(runtime)
        self.closed: Closed = dict(self._stored.items()).get("closed", "nothing")  # type: ignore[assignment]

    def close(self, what: Closed) -> None:
        self.closed = what
        self._stored.put("closed", what)

    def is_invited(self, player: Player) -> bool:
        """A bot is invited with its owner."""
        return bool(self.invitations.of(player.id) or self.invitations.of(player.person_id))

    def may_stay(self, player: Player) -> bool:
        is_welcome = self.closed != "server" or self.is_invited(player)
        return is_welcome and not self.sanctions.is_banned(player)

    def may_stay_nameless(self, address: str) -> bool:
        """For somebody at a tabletop who has not signed in."""
        return self.closed != "server" and not self.sanctions.is_address_banned(address)

    def let_in(self, player: Player, request: Request) -> None:
        """Refuse a known player with 403, or take up any invitation that they bring."""
        self.sanctions.check_not_banned(player)
        self.take_invitation(request, player.id)
        if self.closed == "server" and not self.is_invited(player):
            raise self._uninvited(request)
        self._note_origin(player, request)

    def check_newcomer(self, request: Request) -> None:
        """For a new guest. An invitation beats an address's ban."""
        if not self._brought(request):
            self.check_nameless(request)

    def check_nameless(self, request: Request) -> None:
        """An invitation does not count: with no player to spend it, it would admit any number."""
        self.sanctions.check_address(request.address)
        if self.closed in ("newcomers", "server"):
            raise self._uninvited(request)

    def check_sign_up(self, request: Request, identity: str, guest: Player | None = None) -> None:
        """For a new account, here or with the outside issuer."""
        if self.sanctions.is_identity_banned(identity):
            # With no reason, since anybody can type another's email address.
            raise Refusal(403, "BANNED", "You are banned from this server.")
        if guest:
            self.sanctions.check_not_banned(guest)
        if not (self._brought(request) or (guest and self.is_invited(guest))):
            self._check_open(request)

    def take_invitation(self, request: Request, player_id: str) -> None:
        """Use up any invitation that was brought. Let no checkpoint come after its check."""
        if (invitation := self._brought(request)) and not self.invitations.of(player_id):
            self.invitations.use(invitation, player_id)

    def check_new_bot(self, owner: Player, request: Request) -> None:
        """A key can be handed to anybody, so making one counts as a sign-up."""
        if not self.is_invited(owner):
            self._check_open(request)

    def check_reader(self, request: Request) -> None:
        """For somebody nameless who only looks, as at a profile."""
        if self.closed == "server" and not self._brought(request):
            raise self._uninvited(request)

    def _check_open(self, request: Request) -> None:
        self.sanctions.check_address(request.address)
        if self.closed != "nothing":
            raise self._uninvited(request)

    def _brought(self, request: Request) -> ServerInvitation | None:
        return self.invitations.with_code(request.headers.get(INVITATION_HEADER, ""))

    def _uninvited(self, request: Request) -> Refusal:
        message = _WHY_NOT[self.closed]
        if self._brought(request):
            message += " Use your invitation to become a guest or to sign in."
        elif request.headers.get(INVITATION_HEADER, "").strip():
            message += f" {BAD_INVITATION}"
        return Refusal(403, "NOT_INVITED", message)

    def _note_origin(self, player: Player, request: Request) -> None:
        if player.is_guest and not (player.origin and player.origin.address == request.address):
            player.origin = Origin(request.address, request.relayed)
            self._roster.save(player)
