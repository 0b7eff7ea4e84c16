"""The two kinds of tabletop client, each behind a link that can be slow in both directions."""

from collections import deque
from collections.abc import Callable

import msgspec
import trio

from sim import invariants
from sim.crowd.line import Line
from sim.crowd.stage import Stage
from sim.crowd.stock_copy import StockCopy, combined
from sim.invariants.copies import LobbyWitness, difference, without_tickets
from sim.invariants.hidden_cards import PageWatch, StockWatch, faces_in
from sim.invariants.secrecy import Json
from sim.scripts import Style

THROTTLE_SECONDS = 0.2


class _Lag:
    """One direction of a link. It keeps the order."""

    def __init__(self, stage: Stage) -> None:
        self._timers = stage.timers
        self._waiting: deque[Callable[[], object]] = deque()
        self.is_held = False

    def put(self, deliver: Callable[[], object]) -> None:
        self._waiting.append(deliver)
        if not self.is_held:
            self._drain()

    def hold(self, seconds: float) -> None:
        if not self.is_held:
            self.is_held = True
            self._timers.set(self._drain, trio.current_time() + seconds)

    def clear(self) -> None:
        self._waiting.clear()
        self._timers.cancel(self._drain)
        self.is_held = False

    def _drain(self) -> None:
        self.is_held = False
        while self._waiting:
            self._waiting.popleft()()


class Client(Line):
    """`on_moved` is called when a move is known to have been dealt with."""

    protocol = ""

    def __init__(
        self, stage: Stage, witness: LobbyWitness, seat: int | None, on_moved: Callable[[], object]
    ) -> None:
        self.secret = witness.new_secret()
        path = f"/ws?lobby={witness.name}&player={self.secret}&protocol={self.protocol}"
        super().__init__(stage, path, {})
        self._witness, self._seat, self._on_moved = witness, seat, on_moved
        self._up, self._down = _Lag(stage), _Lag(stage)
        self._seen_before: dict[str, int] = {}
        self.synced = False
        self.moves_made = 0
        # How its copy differed from the last `sync` that it asked for.
        self.fault: str | None = "was never compared"

    def move(self) -> None:
        raise NotImplementedError

    def held_faces(self) -> list[str]:
        raise NotImplementedError

    def _hear(self, message: Json) -> None:
        raise NotImplementedError

    def dialling(self) -> None:
        # The relay makes its `sync` at the upgrade, which may be well before we hear of that.
        self._seen_before = dict(self._witness.seen)
        self._up.clear()
        self._down.clear()
        self.synced = False

    def greet(self) -> None:
        pass

    def condition(self) -> str:
        return super().condition() + " and slowed" * (self._up.is_held or self._down.is_held)

    def delay(self, up: float, down: float) -> None:
        self._up.hold(up)
        self._down.hold(down)

    def say(self, message: Json) -> None:
        self._up.put(lambda: self.send(message))

    def close(self) -> None:
        super().close()
        self.dialling()

    def received(self, text: bytes) -> None:
        self._witness.check_secrets(self.secret, text)
        self._down.put(lambda: self._hear(msgspec.json.decode(text)))

    def _note_sync(self) -> None:
        self.synced = True
        self.ready.set()


class PageClient(Client):
    """Like our page, it says what it means. `state` is only what the server has confirmed."""

    protocol = "moves"

    def __init__(
        self, stage: Stage, witness: LobbyWitness, seat: int | None, on_moved: Callable[[], object]
    ) -> None:
        super().__init__(stage, witness, seat, on_moved)
        self.state: Json = {}
        self._me = ""
        self._watch = PageWatch(witness)
        self._looks: dict[int, str] = {}
        # For each pile, the cards that it last found there.
        self.looked: dict[str, list[Json]] = {}

    def held_faces(self) -> list[str]:
        return faces_in(self.state["players"][self._me]["hand"])

    def ask(self, do: str, **fields: object) -> None:
        self.moves_made += 1
        if do == "look":
            self._looks[self.moves_made] = str(fields["thing"])
        self.say({"type": "move", "n": self.moves_made, "value": {"do": do, **fields}})

    def move(self) -> None:
        rng, state, ask = self._stage.rng, self.state, self.ask
        if f"seat{self._seat}" in state["players"]:
            return ask("sit", seat=self._seat)
        pick, spot = rng.choice, [rng.randrange(-20, 20), 0.26, rng.randrange(-12, 12)]
        piles, felt = ([f"{name}/{id}" for id in state[name]] for name in ("decks", "cards"))
        hand = [f"hand/{card['id']}" for card in state["players"][self._me]["hand"]]
        bag, die, counter, token = (
            [f"pieces/{id}" for id, piece in state["pieces"].items() if piece["kind"] == kind]
            for kind in ("bag", "die", "counter", "token")
        )
        cards, pile, up = felt + hand, pick(piles), rng.random() < 0.5
        holders = [*piles, *piles, *bag, f"players/{pick(list(state['players']))}"]
        found = [card["id"] for card in self.looked.get(pile, [])]
        options: list[tuple[int, object, Callable[[], None]]] = [
            (4, True, lambda: ask("draw", thing=pick(piles + bag), count=rng.randint(1, 3))),
            (6, cards, lambda: ask("put", thing=pick(cards), onto=pick(holders))),
            (3, felt, lambda: ask("put", thing=pick(felt), onto=f"players/{self._me}")),
            (4, True, lambda: ask("put", thing=pick([*hand, pile]), rotation=[180 * up, 0, 0])),
            (2, felt, lambda: ask("move", thing=pick(felt), position=spot)),
            (2, True, lambda: ask("flip", thing=pick(felt + piles), faceUp=up)),
            (
                1,
                cards and len(piles) < 6,
                lambda: ask("stack", things=cards[:2], position=spot, faceUp=up),
            ),
            (1, True, lambda: ask("merge", thing=pile, onto=pick(piles))),
            (1, True, lambda: ask("deal", thing=pile)),
            (2, True, lambda: ask("shuffle", thing=pile)),
            (1, True, lambda: ask("gather", thing=pile, count=rng.randint(0, 2))),
            (1, True, lambda: ask("look", thing=pile)),
            (1, found, lambda: ask("put", thing=pile, card=pick(found), onto=pick(holders))),
            (1, token, lambda: ask("put", thing=pick(token), onto=pick(bag))),
            (1, die, lambda: ask("roll", thing=pick(die))),
            (1, counter, lambda: ask("count", thing=pick(counter), by=pick([-1, 1]))),
        ]
        return pick([make for weight, needed, make in options if needed for _ in range(weight)])()

    def _hear(self, message: Json) -> None:
        value = message.get("value")
        if message["type"] == "sync" and self.synced:
            self.fault = difference(self.state, value)
            return
        if message["type"] == "sync":
            self.state, self._me = message["value"], message["you"]
            self._witness.synced(self.state, self._seen_before)
            self._note_sync()
        elif message["type"] == "update":
            for name, entities in message["value"].items():
                self.state[name] |= entities
                for id in [id for id in entities if entities[id] is None]:
                    del self.state[name][id]
        else:
            self._stage.findings.error(f"The relay answered: {value}")
            return
        self._witness.count_cards(self.state)
        self._watch.check(self.state, self._me)
        if self._witness.relayed(message["value"]):
            self._on_moved()
        for answer in message.get("answers", []):
            if (pile := self._looks.pop(answer["n"], None)) and "cards" in answer:
                self.looked[pile] = answer.pop("cards")
                self._watch.looked(pile, self.looked[pile], self.state)
            if faces_in(answer):
                self._witness.violate(invariants.NO_CARD_EXPOSED, f"an answer says {answer}")
            self._on_moved()


class StockClient(Client):
    """Like the stock client, it applies its own patches at once, and plays on while cut off."""

    protocol = "patches"

    def __init__(
        self, stage: Stage, witness: LobbyWitness, seat: int | None, on_moved: Callable[[], object]
    ) -> None:
        super().__init__(stage, witness, seat, on_moved)
        self._copy = StockCopy(self.secret, stage.rng)
        self._watch = StockWatch(witness, self.secret)
        self._pending: Json = {}

    def held_faces(self) -> list[str]:
        return faces_in(self._copy.tray)

    def move(self) -> None:
        copy = self._copy
        unseated = self._seat is not None and f"seat{self._seat}" in copy.state.get("players", {})
        patches = copy.claim(self._seat or 0) if unseated else copy.any_move()
        self.moves_made += 1
        # Nothing is acknowledged, so the others follow its moves by this.
        tally = {"players": {self.secret: {"metadata": {"moves": self.moves_made}}}}
        for patch in [*patches[:-1], combined(patches[-1] if patches else {}, tally)]:
            self._write(patch)

    def _write(self, patch: Json) -> None:
        self._copy.apply(patch)
        self._watch.wrote(patch)
        self._pending = combined(self._pending, patch)
        entities = (entity or {} for held in patch.values() for entity in held.values())
        if self._stage.style is Style.WILD and any("position" in entity for entity in entities):
            self._stage.timers.set(self._flush, trio.current_time() + THROTTLE_SECONDS)
        else:
            self._flush()

    def _flush(self) -> None:
        patch, self._pending = self._pending, {}
        if patch:
            self.say({"type": "update", "value": patch})

    def _hear(self, message: Json) -> None:
        value = message["value"]
        if message["type"] == "error":
            return
        self._watch.check(value)
        if message["type"] == "sync" and self.synced:
            self.fault = difference(without_tickets(self._copy.state), without_tickets(value))
            return
        self._copy.apply(value)
        if message["type"] == "sync":
            self._note_sync()
