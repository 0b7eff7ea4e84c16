"""One tabletop lobby: clients that push cards about, and whose copies must end alike."""

import msgspec
import trio

from realtime.client.session import Session
from sim import invariants
from sim.crowd.churn import MOVES_APART, pause
from sim.crowd.line import Line
from sim.crowd.stage import Stage
from sim.crowd.table import attempt
from sim.invariants.copies import LobbyWitness, counter_of, difference, merge
from sim.invariants.secrecy import Json
from sim.scripts import Style

CLIENTS = 4
# What counts as one game.
MOVES = 300
TTL_SECONDS = 3 * 3600
MOST_LOOSE_CARDS = 12
# The relay acknowledges nothing, so a move that nobody has heard by then is given up.
GIVE_UP_SECONDS = 3.0
COMPARE_SECONDS = 0.3


def lobby_request(name: str, ttl_seconds: int) -> Json:
    cards = [{"code": f"{rank}S", "face": f"gen:std52/{rank}S"} for rank in "A23456789JQK"]
    deck = {"slot": "deck", "name": "Deck", "back": "gen:std52/back", "cards": cards}
    pack = {"tbpp": 1, "scope": "player", "name": "Spade suit", "decks": [deck]}
    packs = [pack | {"id": f"sim-{seat}"} for seat in range(CLIENTS)]
    return {
        "version": 1,
        "layout": "party-4p",
        "packs": packs,
        "lobby": name,
        "ttlSeconds": ttl_seconds,
    }


class _Client(Line):
    """Like the stock client, it applies its own patches at once and merges each `sync`."""

    def __init__(self, lobby: "Lobby", player: str) -> None:
        super().__init__(lobby.stage, f"/ws?lobby={lobby.witness.name}&player={player}", {})
        self._lobby = lobby
        self.player = player
        self.copy: Json = {}
        self.last_sync: Json | None = None
        self._patches = 0
        self._seen_before: dict[str, int] = {}
        self._synced = False

    @property
    def can_write(self) -> bool:
        return self._link is not None and self._synced

    def dialling(self) -> None:
        # The relay makes its `sync` at the upgrade, which may be well before we hear of that.
        self._seen_before = dict(self._lobby.witness.seen)

    def greet(self) -> None:
        self._synced = False
        # What it made may have been lost with its socket, which no server could know to undo.
        for name in ("cards", "pieces"):
            held = self.copy.get(name, {})
            self.copy[name] = {key: held[key] for key in held if key.split(":")[1] != self.player}

    def received(self, text: bytes) -> None:
        message = msgspec.json.decode(text)
        value = message["value"]
        if message["type"] == "error":
            self._stage.findings.error(f"The relay answered: {value}")
            return
        merge(self.copy, value)
        if message["type"] == "sync":
            self._lobby.witness.synced(value, self._seen_before)
            self.last_sync, self._synced = value, True
            self.ready.set()
        elif message["playerId"] != self.player:
            self._lobby.heard(message["playerId"], value)

    def write(self, card: str | None) -> None:
        """Move or remove a card, or with None make one."""
        rng = self._stage.rng
        self._patches += 1
        change: Json | None = {"position": [rng.randrange(-20, 20), 0, rng.randrange(-12, 12)]}
        if card is None:
            card = f"card:{self.player}:{self._patches}"
            change = {"id": card, **(change or {})}
        elif rng.random() < 0.2:
            change = None
        counter = {counter_of(self.player): {"value": self._patches}}
        patch = {"cards": {card: change}, "pieces": counter}
        merge(self.copy, patch)
        self.send({"type": "update", "value": patch})


class Lobby:
    def __init__(self, stage: Stage, owner: Session, spectators: int) -> None:
        self.stage = stage
        self._owner = owner
        self.witness = LobbyWitness(stage.findings, stage.new_name(owner))
        self._clients = [_Client(self, f"p{number}") for number in range(CLIENTS + spectators)]
        self._moves_left = MOVES
        self._over = trio.Event()
        self._due = self._sent = self._heard_at = 0.0

    async def play(self) -> None:
        stage, name = self.stage, self.witness.name
        async with trio.open_nursery() as nursery:
            with stage.until_halted():
                async with stage.doorway:
                    provision = self._owner.post("/v1/lobbies", lobby_request(name, TTL_SECONDS))
                    await attempt(provision, *([400, 409] if stage.patience else []))
                    for client in self._clients:
                        nursery.start_soon(client.run)
                        await client.ready.wait()
                stage.tables_open += 1
                try:
                    await self._push_cards()
                    await self._compare_copies(nursery)
                finally:
                    stage.tables_open -= 1
                    self._over.set()
                stage.findings.games += 1
                path = f"/v1/lobbies/{name}/scenario"
                stage.lifetimes.expect(f"The lobby {name}", TTL_SECONDS, self._owner, path)
            nursery.cancel_scope.cancel()

    def heard(self, writer: str, patch: Json) -> None:
        if self.witness.relayed(writer, patch):
            self._heard_at = trio.current_time()
            self._moves_left -= 1
            self.stage.moved(self._due, self._sent)
            if self._moves_left <= 0 or self.stage.style is Style.HASTY:
                self._over.set()
            elif self._sent >= self._due:
                self._think()

    async def _push_cards(self) -> None:
        stage = self.stage
        await stage.begun.wait()
        self._heard_at = trio.current_time()
        self._think()
        while True:
            with trio.move_on_after(pause(stage, MOVES_APART)):
                return await self._over.wait()
            if (quiet := trio.current_time() - self._heard_at) > stage.stuck_seconds:
                self.witness.violate(invariants.NOT_STUCK, f"nothing relayed for {quiet:.0f} s")
                return self._over.set()
            if stage.style is Style.WILD:
                stage.rng.choice(self._clients).hang_up(pause(stage, 5))

    def _think(self) -> None:
        self._due = self.stage.think_then(self._move, self._think)

    def _move(self) -> None:
        stage, rng = self.stage, self.stage.rng
        if self._over.is_set() or stage.halted:
            return
        self._sent = trio.current_time()
        if stage.patience:
            stage.timers.set(self._move, self._sent + GIVE_UP_SECONDS)
        if not (writers := [client for client in self._clients[:CLIENTS] if client.can_write]):
            return
        first, second = rng.choice(writers), rng.choice(writers)
        cards = list(first.copy["cards"])
        card = rng.choice(cards) if len(cards) > rng.randrange(MOST_LOOSE_CARDS) else None
        first.write(card)
        if stage.style is Style.WILD and card in second.copy["cards"] and rng.random() < 0.3:
            # Two hands on one card at one moment.
            second.write(card)

    async def _compare_copies(self, nursery: trio.Nursery) -> None:
        auditor = _Client(self, "auditor")
        nursery.start_soon(auditor.run)
        await auditor.ready.wait()
        deadline = trio.current_time() + self.stage.stuck_seconds
        while True:
            await trio.sleep(COMPARE_SECONDS)
            differences = [
                f"the copy of {client.player} {found}"
                for client in self._clients
                if (found := difference(client.copy, auditor.last_sync))
            ]
            if not differences:
                return
            if trio.current_time() > deadline:
                self.witness.violate(invariants.COPIES_AGREE, differences[0])
                return
            auditor.send({"type": "sync"})
