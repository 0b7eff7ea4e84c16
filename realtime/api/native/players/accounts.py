"""Registering, signing in and out, and passwords."""

from contextlib import suppress

from realtime.api.native.players.auth import bearer_token, identify, session_handle
from realtime.api.native.players.identity import NewSession
from realtime.api.routing import Json, Message, Routes, Shape
from realtime.players.player import Player
from realtime.players.registry import Players
from realtime.runtime.refusal import Refusal
from realtime.runtime.wire import Request

routes = Routes("Accounts")


class NewAccount(Shape):
    email: str
    username: str
    password: str


class Registered(Shape, omit_defaults=True, kw_only=True):
    """A session and a username or, where the address must be confirmed first, a message."""

    session_id: str | None = None
    player_id: str
    username: str | None = None
    message: str | None = None


class Login(Shape):
    email: str
    password: str


class Logout(Shape):
    keep_seats: bool = False


class Recipient(Shape):
    email: str


class MailedToken(Shape):
    token: str = ""


class NewPassword(Shape):
    token: str
    new_password: str


@routes.post("/api/auth/register", status=201, refusals=(400, 403, 409, 429, 503))
async def register(body: NewAccount, request: Request, players: Players) -> Registered:
    """Make an account. A signed-in guest becomes that account, and keeps everything."""
    guest = await _guest_calling(request, players)
    player_id = await players.registration.register(
        body.email, body.username, body.password, guest, request
    )
    if players.mailer.enabled:
        return Registered(player_id=player_id, message="Open the link that we have mailed you.")
    player = players.roster[player_id]
    session_id = players.sessions.open(player)
    return Registered(session_id=session_id, player_id=player_id, username=player.username)


@routes.post("/api/auth/login", refusals=(400, 401, 403, 429, 503))
async def log_in(body: Login, request: Request, players: Players) -> NewSession:
    """Start a session with an email address and a password."""
    player = await players.logins.check(body.email, body.password, request.address)
    players.admission.let_in(player, request)
    return NewSession.of(player, players.sessions.open(player))


@routes.post("/api/auth/logout", refusals=(400,))
async def log_out(body: Logout, request: Request, players: Players) -> Message:
    """End the session in x-session-id, or a token's. Leave waiting tables unless keepSeats."""
    if found := players.sessions.use(session_handle(request)):
        players.log_out(found.player, found.session.credential, keep_seats=body.keep_seats)
    elif token := bearer_token(request):
        with suppress(Refusal):
            players.log_out(
                *await players.bearers.check(token, request), keep_seats=body.keep_seats
            )
    return Message("You are signed out.")


@routes.get("/api/auth/verify-email", status=302)
def verify_email(query: MailedToken, request: Request, players: Players) -> Json[Message]:
    """Confirm an email address, and go to the page that says how that went."""
    outcome = players.registration.verify(query.token, look_only=request.method == "HEAD")
    page = f"/#/verify-email-{outcome}"
    return Json.of(Message(f"See {page}"), 302, {"Location": page})


@routes.post("/api/auth/resend-verification", refusals=(400, 429, 503))
async def resend_verification(body: Recipient, request: Request, players: Players) -> Message:
    """Mail a new link to a sign-up that waits. The answer is the same for any address."""
    await players.mail_link(body.email, request.address, reset=False)
    if not players.mailer.enabled:
        return Message("This server does not ask you to confirm your address. Just sign in.")
    return Message("If a sign-up waits at that address, a new link is on its way.")


@routes.post("/api/auth/forgot-password", refusals=(400, 429, 503))
async def forgot_password(body: Recipient, request: Request, players: Players) -> Message:
    """Mail a link that sets a new password. The answer is the same for any address."""
    await players.mail_link(body.email, request.address, reset=True)
    if not players.mailer.enabled:
        return Message("This server sends no mail. Ask whoever runs it for a reset link.")
    return Message("If that address has an account, a link is on its way.")


@routes.post("/api/auth/reset-password", refusals=(400, 503))
async def reset_password(body: NewPassword, request: Request, players: Players) -> Message:
    """Set a new password with a reset link's token, which ends all of the player's sessions."""
    await players.resets.redeem(body.token, body.new_password, request.address)
    return Message("Your password has been changed. Sign in with it.")


async def _guest_calling(request: Request, players: Players) -> Player | None:
    # Stale credentials in a browser must not keep anybody from registering.
    try:
        player = await identify(request, players)
    except Refusal:
        return None
    players.sanctions.check_not_banned(player)
    return player if player.is_guest else None
