"""Join links, spectator links and invites: the tokens that let somebody in."""

import hashlib
from collections.abc import Iterator
from typing import Literal

import msgspec

from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR, MINUTE
from realtime.runtime.pool import Pool
from realtime.runtime.records import Records
from realtime.runtime.wire import ServerMessage
from realtime.table.state import TableRecord

INVITE_SECONDS = 10 * MINUTE
# For this long after its table ends, a link says so, and is not merely unknown.
NOTE_SECONDS = HOUR
LINKS_PER_PLAYER = 500
INVITES_PER_PLAYER = 100
MAX_LINKS, LINKS_PER_ADDRESS = 500_000, 10_000

LinkKind = Literal["join", "spectator"]


class Invite(msgspec.Struct, gc=False):
    id: str
    invitee_id: str
    expires_at: float


class Link(msgspec.Struct, omit_defaults=True, gc=False):
    """An invite is a join link with a name on it and a deadline of its own."""

    key: str
    kind: LinkKind
    table_id: str
    maker_id: str
    invite: Invite | None = None
    uses_left: int = 1
    used_by: list[str] = []
    # Its table's.
    address: str = ""


class InviteWithdrawn(ServerMessage):
    """The invite has been used, declined or cancelled, or has expired."""

    type = "INVITE_WITHDRAWN"
    invite_id: str
    table_id: str


class Note(msgspec.Struct):
    """What is kept of a link whose table has ended."""

    kind: LinkKind
    expires_at: float


def _key(token: str) -> str:
    """Tokens are stored hashed, so a copy of the data admits nobody."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


class Links:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._stored = Records(runtime.journal, "link", Link)
        self._notes = Records(runtime.journal, "link_note", Note)
        self._by_key: dict[str, Link] = {}
        self._by_table: dict[str, dict[str, Link]] = {}
        self._by_invite: dict[str, Link] = {}
        self._by_invitee: dict[str, dict[str, Link]] = {}
        self._links_made = Pool("open links", share=LINKS_PER_PLAYER)
        self._invites_made = Pool("open invites", share=INVITES_PER_PLAYER)
        self._all = runtime.pool("links and invites", share=LINKS_PER_ADDRESS, total=MAX_LINKS)
        for _, link in self._stored.items():
            self._index(link)

    def make(
        self, kind: LinkKind, table: TableRecord, invitee_id: str | None = None, uses: int = 1
    ) -> tuple[str, Link]:
        (self._invites_made if invitee_id else self._links_made).check(table.host_id)
        self._all.check(table.address)
        if invitee_id and (expired := self._by_invitee.get(invitee_id, {}).get(table.id)):
            self.remove(expired.key)
        token = self._runtime.new_id()
        link = Link(
            _key(token), kind, table.id, table.host_id, uses_left=uses, address=table.address
        )
        if invitee_id:
            expires_at = self._runtime.clock.now() + INVITE_SECONDS
            link.invite = Invite(self._runtime.new_id(), invitee_id, expires_at)
        self._stored.put(link.key, link)
        self._index(link)
        return token, link

    def find(self, kind: LinkKind, token: str) -> Link | None:
        link = self._live(self._by_key.get(_key(token)))
        return link if link and link.kind == kind else None

    def find_invite(self, invite_id: str) -> Link | None:
        return self._live(self._by_invite.get(invite_id))

    def invite_for(self, player_id: str, table_id: str) -> Link | None:
        return self._live(self._by_invitee.get(player_id, {}).get(table_id))

    def invites_for(self, player_id: str) -> Iterator[Link]:
        return filter(self._live, list(self._by_invitee.get(player_id, {}).values()))

    def invites(self) -> list[Link]:
        return list(self._by_invite.values())

    def at(self, table_id: str) -> list[Link]:
        """A table's links, without its invites."""
        return [link for link in self._by_table.get(table_id, {}).values() if not link.invite]

    def invites_at(self, table_id: str) -> list[Link]:
        return [link for link in self._by_table.get(table_id, {}).values() if link.invite]

    def has_join_link(self, table_id: str) -> bool:
        """An invite counts as a join link."""
        links = self._by_table.get(table_id)
        return links is not None and any(link.kind == "join" for link in links.values())

    def outlived_table(self, kind: LinkKind, token: str) -> bool:
        note = self._notes.get(_key(token))
        return bool(note and note.kind == kind and note.expires_at > self._runtime.clock.now())

    def forget_note(self, token: str) -> None:
        self._notes.delete(_key(token))

    def spend(self, key: str, player_id: str) -> None:
        """One use for each person, however often they sit down by it."""
        link = self._by_key.get(key)
        if link is None or player_id in link.used_by:
            return
        if link.uses_left > 1:
            link.uses_left -= 1
            link.used_by.append(player_id)
            self._stored.put(key, link)
        else:
            self.remove(key)

    def remove(self, key: str) -> Link | None:
        link = self._by_key.pop(key, None)
        if link is None:
            return None
        self._stored.delete(link.key)
        _unfile(self._by_table, link.table_id, link.key)
        (self._invites_made if link.invite else self._links_made).remove(link.maker_id)
        self._all.remove(link.address)
        if link.invite:
            del self._by_invite[link.invite.id]
            _unfile(self._by_invitee, link.invite.invitee_id, link.table_id)
            withdrawn = InviteWithdrawn(link.invite.id, link.table_id)
            self._runtime.hub.tell(link.invite.invitee_id, withdrawn)
        return link

    def remove_all(self, table_id: str, *, has_ended: bool) -> None:
        """Drop a table's links, and leave a note of each if the table has ended."""
        for link in list(self._by_table.get(table_id, {}).values()):
            self.remove(link.key)
            if has_ended:
                now = self._runtime.clock.now()
                until = link.invite.expires_at if link.invite else now + NOTE_SECONDS
                self._notes.put(link.key, Note(link.kind, until), until, owner=link.address)

    def statistics(self) -> dict[str, int]:
        invites = len(self._by_invite)
        return {"links": len(self._by_key) - invites, "invites": invites}

    def _live(self, link: Link | None) -> Link | None:
        expired = link and link.invite and link.invite.expires_at <= self._runtime.clock.now()
        return None if expired else link

    def _index(self, link: Link) -> None:
        self._by_key[link.key] = link
        self._by_table.setdefault(link.table_id, {})[link.key] = link
        (self._invites_made if link.invite else self._links_made).add(link.maker_id)
        self._all.add(link.address)
        if link.invite:
            self._by_invite[link.invite.id] = link
            self._by_invitee.setdefault(link.invite.invitee_id, {})[link.table_id] = link


def _unfile(index: dict[str, dict[str, Link]], outer: str, inner: str) -> None:
    del index[outer][inner]
    if not index[outer]:
        del index[outer]
