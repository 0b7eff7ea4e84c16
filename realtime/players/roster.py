"""Every player, by id, email address and name."""

from collections.abc import Iterator
from itertools import islice

from realtime.players.names import NameIndex, fold
from realtime.players.notices import Notices, Renamed
from realtime.players.player import BOT_MARK, GUEST_MARK, Account, Player
from realtime.runtime.context import Runtime, as_uuid
from realtime.runtime.records import Records
from realtime.runtime.refusal import Refusal

PLAYER_RECORDS = "player"
MAX_PLAYERS = 1_000_000
SEARCH_RESULTS = 20
_BOT_NAME = "bot"


class Roster:
    def __init__(self, runtime: Runtime, notices: Notices) -> None:
        self._notices = notices
        self._records = Records(runtime.journal, PLAYER_RECORDS, Player)
        self._by_id = {player.id: player for _, player in self._records.items()}
        self._by_email = {player.account.email: player for player in self if player.account}
        self._names = NameIndex(self)
        self._bots: dict[str, list[Player]] = {}
        for player in self:
            self._note_owner(player)

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Player]:
        return iter(self._by_id.values())

    def __contains__(self, player_id: str) -> bool:
        return player_id in self._by_id

    def __getitem__(self, player_id: str) -> Player:
        return self._by_id[player_id]

    def find(self, player_id: str) -> Player | None:
        return self._by_id.get(player_id) or self._by_id.get(player_id.strip().lower())

    def require(self, typed_id: str) -> Player:
        """The player whom a caller names: 400 for what is no id, 404 for an unknown one."""
        player_id = as_uuid(typed_id)
        if player_id is None:
            raise Refusal(400, "INVALID_PLAYER_ID", "A player's id is a UUID.")
        if player_id not in self:
            raise Refusal(404, "PLAYER_NOT_FOUND", "There is no such player.")
        return self[player_id]

    def with_email(self, email: str) -> Player | None:
        return self._by_email.get(email)

    def bots_of(self, owner_id: str) -> list[Player]:
        """In order of name, with those whose key is withdrawn."""
        return sorted(self._bots.get(owner_id, ()), key=lambda bot: fold(bot.name))

    def search(self, prefix: str, searcher: Player) -> list[Player]:
        name = fold(prefix).removesuffix(GUEST_MARK).removesuffix(BOT_MARK)
        found = self._names.starting_with(name)
        return list(islice((player for player in found if player is not searcher), SEARCH_RESULTS))

    def is_name_taken(self, name: str, but_for: str | None = None) -> bool:
        """Whether an account, or the bots, have this name or one that folds to the same."""
        namesake = next((one for one in self._names.alike(name) if one.id != but_for), None)
        return fold(name) == _BOT_NAME or bool(namesake and namesake.account)

    def add(
        self, player_id: str, name: str, subject: str | None = None, owner_id: str | None = None
    ) -> Player:
        """Add a player with no account."""
        if len(self) >= MAX_PLAYERS:
            raise Refusal(503, "SERVER_FULL", f"The limit is {MAX_PLAYERS:,} players.")
        marked = self.is_name_taken(name)
        player = Player(player_id, name, subject=subject, marked=marked, owner_id=owner_id)
        self._by_id[player_id] = player
        self._note_owner(player)
        self._names.add(player)
        self.save(player)
        return player

    def rename(self, player: Player, name: str) -> None:
        """An account's new name must be free. Others who have it are then marked."""
        self._names.remove(player)
        self._give_name(player, name)

    def register(self, player_id: str, name: str, account: Account) -> Player:
        """Give an account and a name of its own to a guest, or to a new player."""
        player = self.find(player_id) or self.add(player_id, name)
        self._names.remove(player)
        player.account, player.origin = account, None
        self._by_email[account.email] = player
        self._give_name(player, name)
        return player

    def save(self, player: Player) -> None:
        self._records.put(player.id, player)

    def set_account(self, player: Player, account: Account) -> None:
        """Change a registered player's password or email address."""
        assert player.account is not None
        del self._by_email[player.account.email]
        player.account, self._by_email[account.email] = account, player
        self.save(player)

    def remove(self, player: Player) -> None:
        self._names.remove(player)
        del self._by_id[player.id]
        self._records.delete(player.id)
        if player.account:
            del self._by_email[player.account.email]
        if player.owner_id:
            self._bots[player.owner_id].remove(player)
            if not self._bots[player.owner_id]:
                del self._bots[player.owner_id]

    def _note_owner(self, player: Player) -> None:
        if player.owner_id:
            self._bots.setdefault(player.owner_id, []).append(player)

    def _give_name(self, player: Player, name: str) -> None:
        player.name, player.marked = name, not player.account and self.is_name_taken(name)
        self._names.add(player)
        self._save_name(player)
        for namesake in self._names.alike(name) if player.account else ():
            if not (namesake.account or namesake.marked):
                namesake.marked = True
                self._save_name(namesake)

    def _save_name(self, player: Player) -> None:
        self.save(player)
        self._notices.tell(Renamed(player.id))
