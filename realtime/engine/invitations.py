"""Handing out links and invites, and telling what a token is good for."""

import msgspec

from realtime.directory.links import Invite, Link, LinkKind
from realtime.engine.engine import Engine
from realtime.players.registry import Players
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.expiry import Deadlines
from realtime.runtime.instants import MINUTE, iso
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import ServerMessage
from realtime.table import access
from realtime.table.change import SentBy
from realtime.table.hosting import NoteLink, NoteLinkGone
from realtime.table.state import Table
from realtime.table.view import Person

INVITE_RATE = (300, 5 * MINUTE)


class InviteNotice(msgspec.Struct, rename="camel"):
    invite_id: str
    table_id: str
    table_name: str | None
    game_type: str
    invited_by: Person
    expires_at: str


class InviteReceived(InviteNotice, ServerMessage):
    type = "INVITE_RECEIVED"
    token: str


class InviteDeclined(ServerMessage):
    type = "INVITE_DECLINED"
    invite_id: str
    table_id: str
    declined_by: Person


class Invitations:
    def __init__(self, runtime: Runtime, players: Players, engine: Engine) -> None:
        self._hub = runtime.hub
        self._players = players
        self._engine = engine
        self._links = engine.links
        self._rate = runtime.rate_limit(*INVITE_RATE, "invites")
        self.reaper: Deadlines[str] = Deadlines(runtime.clock.now, self._withdraw)
        for link in self._links.invites():
            assert link.invite is not None
            self.reaper.set(link.key, link.invite.expires_at)

    def make_link(self, table: Table, kind: LinkKind, uses: int = 1) -> tuple[str, Link]:
        if kind == "spectator":
            access.check_spectating(table)
        made = self._links.make(kind, table, uses=uses)
        self._engine.execute(table, SentBy(table.host_id, NoteLink()))
        return made

    def withdraw_link(self, table: Table, link_id: str) -> None:
        if all(link.key != link_id for link in self._links.at(table.id)):
            raise Refusal(404, "LINK_NOT_FOUND", "This table has no such link.")
        self._withdraw(link_id)

    def invite(self, table: Table, player_id: str) -> tuple[str, Invite]:
        invitee = self._players.roster.require(player_id)
        if invitee.id == table.host_id:
            raise Refusal(400, "INVALID_PLAYER", "You cannot invite yourself.")
        if self._players.friends.blocked_either_way(table.host_id, invitee.id):
            raise Refusal(403, "BLOCKED", "You cannot invite this player.")
        if self._links.invite_for(invitee.id, table.id):
            message = "This player already has an invite to the table."
            raise Refusal(409, "DUPLICATE_INVITE", message)
        self._rate.spend(table.host_id)
        token, link = self._links.make("join", table, invitee.id)
        assert link.invite is not None
        self.reaper.set(link.key, link.invite.expires_at)
        self._engine.execute(table, SentBy(table.host_id, NoteLink(invitee.id)))
        notice = msgspec.structs.asdict(self._describe(table, link))
        self._hub.tell(invitee.id, InviteReceived(**notice, token=token))
        return token, link.invite

    def open_for(self, player_id: str) -> list[InviteNotice]:
        tables, links = self._engine.index.by_id, self._links.invites_for(player_id)
        return [self._describe(tables[k.table_id], k) for k in links if k.table_id in tables]

    def decline(self, invite_id: str, player_id: str) -> str:
        link = self._links.find_invite(as_uuid(invite_id) or "")
        if link is None or link.invite is None:
            raise Refusal(410, "INVITE_GONE", "This invite has expired, or was used or declined.")
        if link.invite.invitee_id != player_id:
            raise Refusal(403, "FORBIDDEN", "This invite is somebody else's.")
        self._withdraw(link.key)
        declined = InviteDeclined(
            link.invite.id, link.table_id, self._engine.people.person(player_id)
        )
        self._hub.tell(link.maker_id, declined)
        return link.invite.id

    def withdraw_between(self, one: str, other: str) -> None:
        for invitee_id, inviter_id in ((one, other), (other, one)):
            for link in self._links.invites_for(invitee_id):
                table = self._engine.index.by_id.get(link.table_id)
                if inviter_id in (link.maker_id, table and table.host_id):
                    self._withdraw(link.key)

    def withdraw_all_of(self, player_id: str) -> None:
        """The invites to a player, and those from them to the tables that they are at."""
        tables = self._engine.index.of(player_id)
        nearby = (link for table in tables for link in self._links.invites_at(table.id))
        sent = [link for link in nearby if link.maker_id == player_id]
        for link in (*self._links.invites_for(player_id), *sent):
            self._withdraw(link.key)

    def resolve(self, kind: LinkKind, text: str, *, looking: bool) -> tuple[Table, Link]:
        """The table that a token opens. With `looking`, even a failure spends nothing."""
        token = as_uuid(text)
        if token is None:
            message = "This is not a whole link. Check that it was copied in full."
            raise Refusal(403, "INVALID_LINK", message)
        link = self._links.find(kind, token)
        if link and (table := self._engine.index.find(link.table_id)):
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

    def _withdraw(self, key: str) -> None:
        if link := self._links.remove(key):
            self._engine.attempt(link.table_id, NoteLinkGone())

    def _describe(self, table: Table, link: Link) -> InviteNotice:
        assert link.invite is not None
        return InviteNotice(
            link.invite.id,
            table.id,
            table.name,
            table.game_type,
            self._engine.people.person(link.maker_id),
            iso(link.invite.expires_at),
        )
