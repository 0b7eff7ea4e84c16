"""Handing out links and invites, and telling what a token is good for."""

from collections.abc import Callable

import msgspec

from realtime.players.registry import Players
from realtime.runtime.clock import MINUTE, iso
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.refusal import Refusal
from realtime.tables.directory import Directory
from realtime.tables.links import Invite, Link, LinkKind, Links
from realtime.tables.observing import check_spectating
from realtime.tables.referee import Referee
from realtime.tables.table import Table
from realtime.tables.views import Person, Views

INVITE_RATE = (300, 5 * MINUTE)


class InviteNotice(msgspec.Struct, rename="camel"):
    invite_id: str
    table_id: str
    table_name: str | None
    game_type: str
    invited_by: Person
    expires_at: str


class Invitations:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        directory: Directory,
        links: Links,
        views: Views,
        referee: Referee,
        find_table: Callable[[str], Table | None],
    ) -> None:
        self._runtime = runtime
        self._players = players
        self._tables = directory.by_id
        self._links = links
        self._views = views
        self._referee = referee
        self._find_table = find_table
        self._rate = runtime.rate_limit(*INVITE_RATE, "invites")

    def make_link(self, table: Table, kind: LinkKind) -> str:
        if kind == "spectator":
            check_spectating(table)
        token, _ = self._links.make(kind, table.id, table.host_id)
        self._keep_awake(table)
        return token

    def invite(self, table: Table, player_id: str) -> tuple[str, Invite]:
        invitee = self._players.roster.require(player_id)
        if invitee.id == table.host_id:
            raise Refusal(400, "INVALID_PLAYER", "You cannot invite yourself.")
        if self._players.friends.blocked_either_way(table.host_id, invitee.id):
            raise Refusal(403, "BLOCKED", "You cannot invite this player.")
        if self._links.invite_for(invitee.id, table.id):
            raise Refusal(
                409, "DUPLICATE_INVITE", "This player already has an invite to the table."
            )
        self._rate.spend(table.host_id)
        token, link = self._links.make("join", table.id, table.host_id, invitee.id)
        assert link.invite is not None
        self._keep_awake(table)
        payload = msgspec.to_builtins(self._describe(table, link)) | {"token": token}
        self._runtime.hub.tell(invitee.id, "INVITE_RECEIVED", payload)
        return token, link.invite

    def open_for(self, player_id: str) -> list[InviteNotice]:
        links = self._links.invites_for(player_id)
        return [
            self._describe(self._tables[link.table_id], link)
            for link in links
            if link.table_id in self._tables
        ]

    def decline(self, invite_id: str, player_id: str) -> str:
        link = self._links.find_invite(as_uuid(invite_id) or "")
        if link is None or link.invite is None:
            raise Refusal(410, "INVITE_GONE", "This invite has expired, or was used or declined.")
        if link.invite.invitee_id != player_id:
            raise Refusal(403, "FORBIDDEN", "This invite is somebody else's.")
        self._links.remove(link)
        payload = {
            "inviteId": link.invite.id,
            "tableId": link.table_id,
            "declinedBy": self._views.person(player_id),
        }
        self._runtime.hub.tell(link.maker_id, "INVITE_DECLINED", payload)
        return link.invite.id

    def resolve(self, kind: LinkKind, text: str, *, looking: bool) -> tuple[Table, Link]:
        """The table that a token opens. With `looking`, even a failure spends nothing."""
        token = as_uuid(text)
        if token is None:
            raise Refusal(
                403, "INVALID_LINK", "This is not a whole link. Check that it was copied in full."
            )
        link = self._links.find(kind, token)
        table = link and self._find_table(link.table_id)
        # Looking the table up may have ended it, or its links, for being idle.
        if link and table and self._links.find(kind, token):
            return table, link
        if self._links.outlived_table(kind, token):
            if kind == "join" and not looking:
                self._links.forget_note(token)
            raise Refusal(404, "TABLE_NOT_FOUND", "The table of this link has ended.")
        if kind == "join":
            message = "This link has been used or has expired. Ask the host for another."
            raise Refusal(410, "JOIN_LINK_GONE", message)
        raise Refusal(403, "INVALID_LINK", "This link has expired. Ask the host for another.")

    def join_link_to(self, table: Table, text: object) -> Link | None:
        token = as_uuid(text) if isinstance(text, str) else None
        link = self._links.find("join", token) if token else None
        return link if link and link.table_id == table.id else None

    def _describe(self, table: Table, link: Link) -> InviteNotice:
        assert link.invite is not None
        inviter = self._views.person(link.maker_id)
        return InviteNotice(
            link.invite.id,
            table.id,
            table.name,
            table.game_type,
            inviter,
            iso(link.invite.expires_at),
        )

    def _keep_awake(self, table: Table) -> None:
        table.active_at = self._runtime.clock.now()
        self._referee.save(table)
