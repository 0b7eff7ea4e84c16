"""The parts that concern players, wired together."""

from collections.abc import Callable

import trio

from realtime.players.account_changes import AccountChanges
from realtime.players.admission import Admission
from realtime.players.bearers import Bearers
from realtime.players.device_links import DeviceLinks
from realtime.players.emails import clean_email
from realtime.players.friends import Friends
from realtime.players.guests import Guests
from realtime.players.keys import Keys
from realtime.players.logins import Logins
from realtime.players.mail import Mailer
from realtime.players.names import tidy
from realtime.players.notices import Notices, Removed, SignedOutOfTables
from realtime.players.passwords import Passwords
from realtime.players.player import Player
from realtime.players.registration import Registration
from realtime.players.resets import Resets
from realtime.players.results import Results
from realtime.players.roster import Roster
from realtime.players.sanctions import Sanctions
from realtime.players.sessions import Sessions
from realtime.players.wallets import Wallets
from realtime.runtime.context import Runtime
from realtime.runtime.instants import MINUTE

# A search costs little, but without this anybody could quickly list every player.
SEARCHES_PER_PLAYER = (120, MINUTE)


class Players:
    def __init__(self, runtime: Runtime) -> None:
        self._hub = runtime.hub
        self.notices = Notices()
        self.roster = Roster(runtime, self.notices)
        self.sessions = Sessions(runtime, self.roster, self.notices)
        self.sanctions = Sanctions(runtime)
        self.admission = Admission(runtime, self.roster, self.sanctions)
        self.guests = Guests(runtime, self.roster, self.sessions, self._remove_if_idle)
        self.keys = Keys(runtime, self.roster, self.notices, self._remove_if_idle)
        self.bearers = Bearers(
            runtime, self.roster, self.sessions, self.keys, self.notices, self.admission
        )
        self.device_links = DeviceLinks(runtime, self.roster, self.sessions)
        self.mailer = Mailer(runtime)
        passwords = self._passwords = Passwords(runtime)
        self.registration = Registration(
            runtime, self.roster, self.sessions, passwords, self.mailer, self.admission
        )
        self.logins = Logins(runtime, self.roster, self.registration, passwords)
        self.resets = Resets(runtime, self.roster, self.sessions, passwords)
        self.account_changes = AccountChanges(
            runtime,
            self.roster,
            self.sessions,
            self.logins,
            passwords,
            self.registration,
            self.mailer,
        )
        self.searches = runtime.rate_limit(*SEARCHES_PER_PLAYER, "searches")
        self.friends = Friends(runtime, self.notices)
        self.wallets = Wallets(runtime.journal, self.roster)
        self.results = Results(runtime, self.roster)
        self.notices.listeners.append(self.guests.hear)
        # A guest stays for as long as any of these is true.
        self.keep_if: list[Callable[[str], bool]] = [self.registration.signups.waits_for]

    def find(self, player_id: str) -> Player | None:
        return self.roster.find(player_id)

    def title_from(self, player_id: str, typed: str | None) -> str | None:
        """The name that a player gives a table or a competition. A muted player's is dropped."""
        player = self.find(player_id)
        return None if player and self.sanctions.is_muted(player) else tidy(typed or "") or None

    def log_out(self, player: Player, credential: str, *, keep_seats: bool) -> None:
        if player.sessions:
            self.sessions.sign_out(player, credential)
        else:
            # A key, like an outside issuer's token, has no session here to end, only sockets.
            self._hub.revoke(player.id, credential)
        if not keep_seats:
            self.notices.tell(SignedOutOfTables(player.id))

    def remove(self, player: Player) -> None:
        """Delete a player of any kind. All of it lands in one commit, so a crash cannot halve it.

        Only a player's own records hold their name and email address. All else knows them by id,
        so what others keep of them needs no rewriting: its id just names nobody any more.
        """
        for bot in list(self.roster.bots_of(player.id)):
            self.remove(bot)
        self.keys.withdraw(player)
        self.sessions.end_all(player)
        for client in self._hub.clients_of(player.id):
            if not client.revoked:
                self._hub.revoke(player.id, client.credential)
        self.registration.signups.discard(player.id)
        for part in (self.friends, self.results, self.account_changes, self.device_links):
            part.forget(player.id)
        self.sanctions.forget(player)
        self.admission.invitations.forget(player.id)
        self.wallets.close(player.id)
        self.roster.remove(player)
        self.notices.tell(Removed(player.id, player))

    async def mail_link(self, typed_email: str, address: str, *, reset: bool) -> None:
        """Mail a waiting sign-up its link again or, if `reset`, an account a link to reset it."""
        email = clean_email(typed_email)
        if not self.mailer.enabled:
            return
        self.mailer.allow(email, address)
        # Waiting for the letter itself would show, by time or failure, who has an account.
        await self.mailer.check_server()
        self.registration.resend(email)
        player = self.roster.with_email(email)
        if reset and player and player.account:
            self.mailer.post(self.mailer.reset(email, self.resets.issue(player)))

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._passwords.threads.run)
            signups = self.registration.signups
            for part in (
                self.sessions,
                self.guests,
                self.bearers,
                self.mailer,
                self.results,
                signups,
            ):
                nursery.start_soon(part.run)

    def statistics(self) -> dict[str, int]:
        return {
            "players": len(self.roster),
            "sessions": len(self.sessions),
            "keys": len(self.keys),
            "signups": len(self.registration.signups),
            "wallets": len(self.wallets),
            **self.friends.statistics(),
        }

    def _remove_if_idle(self, player: Player) -> bool:
        if any(needed(player.id) for needed in self.keep_if):
            return False
        self.remove(player)
        return True
