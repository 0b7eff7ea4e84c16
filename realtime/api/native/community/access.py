"""Closing the server to all but the invited, and the invitations."""

from typing import Annotated

import msgspec

from realtime.api.native.admin.auth import Operator
from realtime.api.native.admin.tables import Slice
from realtime.api.native.community.shapes import for_the_operator
from realtime.api.routing import Message, Routes, Shape
from realtime.community.acts import ActLog
from realtime.community.moderation import Moderation
from realtime.community.notice_board import NoticeBoard
from realtime.directory.people import People
from realtime.players.admission import BAD_INVITATION, Closed
from realtime.players.names import tidy
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.runtime.instants import DAY, iso
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request
from realtime.table.view import Instant, Person

routes = Routes("Community")
operator_routes = for_the_operator()

NAMED_PER_INVITATION = 20

_OUTCOMES = {
    "nothing": "The server is open to everybody.",
    "sign-ups": "A new account needs an invitation. Guests can still come.",
    "newcomers": "A new player needs an invitation. Those who are here can stay.",
    "server": "Only invited players can use the server.",
}


class ShownNotice(Shape):
    text: str
    until: Instant


class Access(Shape):
    """What is closed to all but the invited."""

    closed: Closed


class CommunityState(Access):
    notice: ShownNotice | None


class InvitationNote(Shape):
    """Only the operator sees the `note`."""

    note: Annotated[str, msgspec.Meta(max_length=100)] = ""


class NewServerInvitation(InvitationNote):
    uses: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 1
    days: Annotated[int, msgspec.Meta(ge=1, le=365)] = 7


class InvitationLink(Shape):
    """`code` and `url` are shown only this once. A program sends the code as `x-invitation`."""

    invitation_id: str
    code: str
    url: str


class ShownInvitation(Shape):
    """`players` has the first 20 of the `used` who hold it. With no link, `expiresAt` is null."""

    invitation_id: str
    note: str
    created_at: Instant
    expires_at: Instant | None
    uses_left: int
    used: int
    players: list[Person]


class ShownInvitations(Shape):
    invitations: list[ShownInvitation]
    total: int


@routes.get("/api/community")
def community_state(players: Players, board: NoticeBoard) -> CommunityState:
    """What is closed to the uninvited, and the operator's notice. Anybody may ask."""
    notice = ShownNotice(board.notice.text, iso(board.notice.until)) if board.notice else None
    return CommunityState(players.admission.closed, notice)


@routes.post("/api/auth/invitation", refusals=(401, 403))
def accept_invitation(player: Player, players: Players) -> Message:
    """Take up the invitation whose code is in the header `x-invitation`."""
    # Signing the caller in has used any code that was good.
    if not players.admission.is_invited(player):
        raise Refusal(403, "BAD_INVITATION", BAD_INVITATION)
    return Message("You are invited.")


@operator_routes.post("/api/admin/access", refusals=(400,))
def set_access(operator: Operator, moderation: Moderation, body: Access) -> Message:
    """Close sign-ups or more to all but the invited, or open everything again."""
    moderation.close(body.closed)
    return Message(_OUTCOMES[body.closed])


@operator_routes.post("/api/admin/invitations", status=201, refusals=(400, 429))
def make_server_invitation(
    operator: Operator,
    players: Players,
    log: ActLog,
    runtime: Runtime,
    request: Request,
    body: NewServerInvitation,
) -> InvitationLink:
    """Make a link that invites `uses` players, if they open it within `days`."""
    made, code = players.admission.invitations.make(tidy(body.note), body.uses, body.days * DAY)
    log.add("invite", detail=f"{made.id} {made.note}".strip())
    # Another client at / would not know the link.
    page = "/app/" if runtime.config.web_root else "/"
    return InvitationLink(made.id, code, f"{request.base_url}{page}#/invitation/{code}")


@operator_routes.post("/api/admin/players/<player_id>/invite", refusals=(400, 409, 429))
def invite_known_player(
    operator: Operator, players: Players, log: ActLog, player_id: str, body: InvitationNote
) -> Message:
    """Invite a player who is here already. They need no link."""
    player = players.roster.require(player_id)
    made = players.admission.invitations.make_for(player.id, tidy(body.note))
    log.add("invite", player.id, f"{made.id} {made.note}".strip())
    return Message(f"{player.username} is invited.")


@operator_routes.get("/api/admin/invitations")
def list_server_invitations(
    operator: Operator, players: Players, people: People, query: Slice
) -> ShownInvitations:
    """The invitations that stand, latest first."""
    found = list(reversed(players.admission.invitations.by_id.values()))
    rows = [
        ShownInvitation(
            invitation_id=each.id,
            note=each.note,
            created_at=iso(each.made_at),
            expires_at=iso(each.expires_at) if each.code_digest else None,
            uses_left=each.uses_left,
            used=len(each.player_ids),
            players=[people.person(id) for id in each.player_ids[:NAMED_PER_INVITATION]],
        )
        for each in query.of(found)
    ]
    return ShownInvitations(rows, len(found))


@operator_routes.delete("/api/admin/invitations/<invitation_id>")
def withdraw_server_invitation(
    operator: Operator, moderation: Moderation, invitation_id: str
) -> Message:
    """End an invitation's link. Those who came by it are no longer invited."""
    moderation.withdraw_invitation(invitation_id)
    return Message("The invitation is withdrawn.")
