"""What players can do to their own account: change it, or delete it."""

from typing import Literal

from realtime.api.native.players.accounts import MailedToken
from realtime.api.native.players.auth import DataOwner, Human, bearer_token, session_of
from realtime.api.routing import Json, Message, Routes, Shape
from realtime.players.registry import Players
from realtime.runtime.wire import Request

routes = Routes("Accounts")


class OwnAccount(Shape):
    """`unconfirmedEmail` is an address at which a mailed link waits to be opened."""

    kind: Literal["guest", "registered", "outside"]
    email: str | None
    unconfirmed_email: str | None


class PasswordChange(Shape):
    password: str
    new_password: str


class EmailChange(Shape):
    password: str
    email: str


class Deletion(Shape):
    password: str | None = None


@routes.get("/api/auth/me/account", refusals=(401,))
def show_account(player: DataOwner, players: Players) -> OwnAccount:
    """Say what kind of player the caller is, and give their email address."""
    unconfirmed = players.account_changes.unconfirmed_email(player)
    if player.account:
        return OwnAccount("registered", player.account.email, unconfirmed)
    return OwnAccount("guest" if player.is_guest else "outside", None, unconfirmed)


@routes.post("/api/auth/change-password", refusals=(400, 401, 403, 409, 429, 503))
async def change_password(
    player: Human, body: PasswordChange, request: Request, players: Players
) -> Message:
    """Set a new password, given the present one. Every other session ends."""
    credential = await _credential(request, players)
    await players.account_changes.change_password(
        player, credential, body.password, body.new_password, request.address
    )
    return Message("Your password is changed, and your other devices are signed out.")


@routes.post("/api/auth/change-email", refusals=(400, 401, 403, 409, 429, 503))
async def change_email(
    player: Human, body: EmailChange, request: Request, players: Players
) -> Message:
    """Set a new email address, given the password. Every other session ends."""
    credential = await _credential(request, players)
    await players.account_changes.change_email(
        player, credential, body.password, body.email, request.address
    )
    if players.mailer.enabled:
        return Message("Open the link that we have mailed to your new address.")
    return Message("Your address is changed, and your other devices are signed out.")


@routes.get("/api/auth/confirm-email", status=302)
def confirm_email(query: MailedToken, request: Request, players: Players) -> Json[Message]:
    """Confirm a new email address, and go to the page that says how that went."""
    changes = players.account_changes
    outcome = changes.confirm_email(query.token, look_only=request.method == "HEAD")
    page = f"/#/new-email-{outcome}"
    return Json.of(Message(f"See {page}"), 302, {"Location": page})


@routes.delete("/api/auth/me", refusals=(400, 401, 403, 409, 429, 503))
async def delete_account(
    player: DataOwner, body: Deletion, request: Request, players: Players
) -> Message:
    """Delete the caller for good. An account gives its password, unless it has just signed in."""
    credential = await _credential(request, players)
    await players.account_changes.check_may_delete(
        player, credential, body.password, request.address
    )
    players.remove(player)
    return Message("Your account is deleted.")


async def _credential(request: Request, players: Players) -> str:
    if (token := bearer_token(request)) is not None:
        return (await players.bearers.check(token, request))[1]
    return session_of(request, players).session.credential
