"""A player as stored: one record, with its sessions, so that start-up reads one row for each."""

import msgspec

GUEST_MARK = " (guest)"
BOT_MARK = " (bot)"
MAX_NAME_LENGTH = 50


class Session(msgspec.Struct, omit_defaults=True, gc=False):
    # A hash of the session's id, which is never stored.
    credential: str
    expires: float
    # It dates from before the player's account, so no password was given for it.
    from_guest: bool = False


class Account(msgspec.Struct, frozen=True, gc=False):
    email: str
    password_hash: str


class Key(msgspec.Struct, frozen=True, gc=False):
    # A hash of the key, which is never stored.
    credential: str
    made_at: float


class Origin(msgspec.Struct, frozen=True, array_like=True, gc=False):
    address: str
    # The request said that it came from further away, so the address may be a proxy's.
    relayed: bool


class Player(msgspec.Struct, omit_defaults=True, eq=False, gc=False):
    """A guest, or else one with an `account`, the outside issuer's `subject`, or an `owner_id`."""

    id: str
    name: str
    # Oldest first.
    sessions: tuple[Session, ...] = ()
    account: Account | None = None
    subject: str | None = None
    # The name belongs to a registered player or to the bots, so it is shown with a mark.
    marked: bool = False
    # For a bot that signs in with a key: who made it. The key is None once withdrawn.
    owner_id: str | None = None
    key: Key | None = None
    # Where a guest last called from, so that a ban can cover the address.
    origin: Origin | None = None

    def __repr__(self) -> str:
        return f"<Player {self.id}>"

    @property
    def username(self) -> str:
        mark = BOT_MARK if self.is_bot else GUEST_MARK if self.marked else ""
        return self.name[: MAX_NAME_LENGTH - len(mark)] + mark if mark else self.name

    @property
    def is_bot(self) -> bool:
        return self.owner_id is not None

    @property
    def person_id(self) -> str:
        """Who answers for this player: a bot's owner, or else the player."""
        return self.owner_id or self.id

    @property
    def is_guest(self) -> bool:
        return self.account is None and self.subject is None and self.owner_id is None
