"""A player as stored: one record, with its sessions, so that start-up reads one row for each."""

import msgspec

GUEST_MARK = " (guest)"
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


class Player(msgspec.Struct, omit_defaults=True, eq=False, gc=False):
    """A guest, a registered player (`account`), or a user of the outside issuer (`subject`)."""

    id: str
    name: str
    # Oldest first.
    sessions: tuple[Session, ...] = ()
    account: Account | None = None
    subject: str | None = None
    # The name belongs to a registered player or to the bots, so it is shown with a mark.
    marked: bool = False

    def __repr__(self) -> str:
        return f"<Player {self.id}>"

    @property
    def username(self) -> str:
        if self.marked:
            return self.name[: MAX_NAME_LENGTH - len(GUEST_MARK)] + GUEST_MARK
        return self.name

    @property
    def is_guest(self) -> bool:
        return self.account is None and self.subject is None
