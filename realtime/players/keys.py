"""Bots that people run: players who sign in with a key, and belong to whoever made it.

A bot outlasts its key. A new key under the same name takes up its rating, results and chips.
"""

from collections.abc import Callable, Iterable

from realtime.players.claims import unauthorized
from realtime.players.digest import token_digest
from realtime.players.names import clean_name, fold
from realtime.players.notices import LastSessionEnded, Notices, SignedOutOfTables
from realtime.players.player import BOT_MARK, Key, Player
from realtime.players.roster import Roster
from realtime.runtime.context import Runtime
from realtime.runtime.instants import HOUR
from realtime.runtime.refusal import Refusal

# Tells a key from a JWT, and lets a scanner for secrets find one that has leaked.
KEY_PREFIX = "tsk_"
BOTS_PER_OWNER = 100
KEYS_PER_ADDRESS = (300, 4 * HOUR)


class Keys:
    """`remove(bot)` returns False for a bot that is still needed, at a table for instance."""

    def __init__(
        self, runtime: Runtime, roster: Roster, notices: Notices, remove: Callable[[Player], bool]
    ) -> None:
        self._runtime = runtime
        self._roster = roster
        self._notices = notices
        self._remove = remove
        self._rate = runtime.rate_limit(*KEYS_PER_ADDRESS, "new keys from this address")
        self._holders = {bot.key.credential: bot for bot in roster if bot.key}

    def __len__(self) -> int:
        return len(self._holders)

    def bot_named(self, owner: Player, typed_name: str) -> Player | None:
        name = fold(_bot_name(typed_name))
        return next((bot for bot in self._roster.bots_of(owner.id) if fold(bot.name) == name), None)

    def make(self, owner: Player, typed_name: str, address: str) -> tuple[Player, str]:
        """The owner's bot of this name, which may be new, and its new key."""
        name, bots = _bot_name(typed_name), self._roster.bots_of(owner.id)
        bot = self.bot_named(owner, name)
        if bot and bot.key:
            message = f"Your bot {bot.name} has a key. Withdraw that first, or choose another name."
            raise Refusal(409, "NAME_TAKEN", message)
        self._rate.check(address)
        if bot is None:
            if len(bots) >= BOTS_PER_OWNER and not any(self._remove(b) for b in bots if not b.key):
                message = f"You may have {BOTS_PER_OWNER} bots. Withdraw the key of an idle one."
                raise Refusal(429, "LIMIT_REACHED", message)
            bot = self._roster.add(self._runtime.new_id(), name, owner_id=owner.id)
        self._rate.spend(address)
        secret = KEY_PREFIX + self._runtime.rng.randbytes(20).hex()
        bot.key = Key(token_digest(secret), self._runtime.clock.now())
        self._holders[bot.key.credential] = bot
        self._roster.save(bot)
        return bot, secret

    def check(self, secret: str) -> tuple[Player, str]:
        """The key's bot and credential, or a 401."""
        credential = token_digest(secret)
        if credential not in self._holders:
            raise unauthorized("That key has been withdrawn, or is not one of this server's.")
        return self._holders[credential], credential

    def withdraw(self, bot: Player) -> None:
        """Close the bot's sockets, and take it out of the queue and of tables that are waiting."""
        if bot.key is None:
            return
        credential, bot.key = bot.key.credential, None
        del self._holders[credential]
        self._roster.save(bot)
        self._runtime.hub.revoke(bot.id, credential)
        self._notices.tell(LastSessionEnded(bot.id))
        self._notices.tell(SignedOutOfTables(bot.id))

    def check_fair_stakes(self, player_ids: Iterable[str | None], host_id: str) -> None:
        """Of all who would play each other for wallet chips.

        A bot gets a wallet for nothing, so it must not be able to lose that to its owner. One
        owner's bots can share their cards, so they must not meet anybody else together.
        """
        players = [self._roster[id] for id in set(player_ids) if id and id in self._roster]
        ids, persons = {p.id for p in players}, {p.person_id for p in players}
        if len(persons) == len(players):
            return
        host = self._roster.find(host_id)
        if any(player.owner_id in ids for player in players):
            rule = "A bot and its owner cannot play each other for wallet chips."
        elif host is None or persons != {host.person_id}:
            rule = (
                "Two bots of one owner play for wallet chips only where that owner is the host, "
                "and nobody else plays."
            )
        else:
            return
        advice = "Use a private table with chips of its own, or a competition with no buy-in."
        raise Refusal(403, "OWN_BOT", f"{rule} {advice}")


def _bot_name(typed: str) -> str:
    return clean_name(clean_name(typed).removesuffix(BOT_MARK))
