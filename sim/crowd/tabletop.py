"""One tabletop lobby: two pages and two stock clients that play at once, and are then audited."""

from collections import Counter

import trio

from realtime.client.session import Session
from sim import invariants
from sim.crowd.churn import MOVES_APART, pause
from sim.crowd.stage import Stage
from sim.crowd.table import attempt
from sim.crowd.tabletop_clients import Client, PageClient, StockClient
from sim.invariants.copies import LobbyWitness
from sim.invariants.hidden_cards import face_of, faces_in
from sim.invariants.secrecy import Json
from sim.scripts import TABLETOP, Style

CLIENTS = 4
# What counts as one game.
MOVES = 300
TTL_SECONDS = 3 * 3600
# A move that nobody has heard of by then no longer holds up the next.
GIVE_UP_SECONDS = 3.0
AUDIT_SECONDS = (0.3, 10.0)
LONGEST_DELAY_SECONDS = 2.0
STALL_SECONDS = 40.0

STOCK = [f"{rank}{suit}" for suit in "SH" for rank in "A23456789JQK"]
BAGGED = ["AC", "2C", "3C"]
TOKENS = 2


def lobby_request(name: str, ttl_seconds: int) -> Json:
    def pile(slot: str, codes: list[str]) -> Json:
        cards = [{"code": code, "face": face_of(code), "name": face_of(code)} for code in codes]
        return {"slot": slot, "name": slot, "back": "gen:std52/back", "cards": cards}

    contents: list[Json] = [{"kind": "card", "code": c, "face": face_of(c)} for c in BAGGED]
    contents += [{"kind": "token", "name": "Coin"}] * TOKENS
    kinds: list[Json] = [
        {"kind": "bag", "contents": contents},
        {"kind": "die"},
        {"kind": "counter"},
    ]
    pieces = [kind | {"name": "Piece", "position": [2 * n, 0]} for n, kind in enumerate(kinds)]
    packs: list[Json] = [
        {
            "tbpp": 1,
            "scope": "player",
            "id": f"sim-{seat}",
            "name": "Sim",
            "decks": [pile("deck", [])],
        }
        for seat in range(CLIENTS)
    ]
    # On a stock client's seat, so that the claim renames them under the others' hands.
    packs[1] |= {"decks": [pile("deck", STOCK)], "pieces": pieces}
    return {
        "version": 1,
        "layout": "party-4p",
        "packs": packs,
        "placements": [{"kind": "piece", "pack": "sim-1", "piece": n} for n in range(len(pieces))],
        "lobby": name,
        "ttlSeconds": ttl_seconds,
    }


class Lobby:
    def __init__(self, stage: Stage, owner: Session, spectators: int) -> None:
        self.stage = stage
        self._owner = owner
        things = len(STOCK) + len(BAGGED) + TOKENS
        self.witness = witness = LobbyWitness(stage.findings, stage.new_name(owner), things)
        self._auditor = PageClient(stage, witness, 0, self._moved)
        self._clients: list[Client] = [self._auditor]
        for number in range(1, CLIENTS + spectators):
            kind = StockClient if number % 2 else PageClient
            seat = number if number < CLIENTS else None
            self._clients.append(kind(stage, witness, seat, self._moved))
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
                    await self._audit()
                finally:
                    stage.tables_open -= 1
                    self._over.set()
                stage.findings.finish(TABLETOP)
                path = f"/v1/lobbies/{name}/scenario"
                stage.lifetimes.expect(f"The lobby {name}", TTL_SECONDS, self._owner, path)
            for client in self._clients:
                client.close()
            nursery.cancel_scope.cancel()

    def _moved(self) -> None:
        if self._over.is_set():
            return
        self._heard_at = trio.current_time()
        self._moves_left -= 1
        self.stage.moved(self._due, self._sent, is_timed=self.stage.style is Style.CALM)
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
                links = ", ".join(client.condition() for client in self._clients)
                detail = f"nothing relayed for {quiet:.0f} s; its clients are {links}"
                self.witness.violate(invariants.NOT_STUCK, detail)
                return self._over.set()
            if stage.style is Style.WILD:
                client = stage.rng.choice(self._clients)
                if stage.rng.random() < 0.25:
                    client.delay(STALL_SECONDS, STALL_SECONDS)
                else:
                    client.hang_up(pause(stage, 5))

    def _think(self) -> None:
        self._due = self.stage.think_then(self._move, self._think)

    def _move(self) -> None:
        stage, rng = self.stage, self.stage.rng
        if self._over.is_set() or stage.halted:
            return
        self._sent = trio.current_time()
        if stage.patience:
            stage.timers.set(self._move, self._sent + GIVE_UP_SECONDS)
        wild = stage.style is Style.WILD
        # Several moves at one moment, some by one player.
        for client in rng.choices(self._clients[:CLIENTS], k=rng.randint(1, 4) if wild else 1):
            if wild and rng.random() < 0.2:
                client.delay(*(rng.uniform(0, LONGEST_DELAY_SECONDS) for _ in range(2)))
            client.move()

    async def _audit(self) -> None:
        """First every copy must be right, and then every card is brought to light."""
        for client in self._clients:
            client.fault = "was never compared"
        for invariant, check in (
            (invariants.COPIES_AGREE, self._compare_copies),
            (invariants.CARDS_CONSERVED, self._find_every_card),
        ):
            deadline = trio.current_time() + self.stage.stuck_seconds
            wait, longest = AUDIT_SECONDS
            while fault := check():
                if trio.current_time() > deadline:
                    self.witness.violate(invariant, fault)
                    return
                await trio.sleep(wait)
                wait = min(1.5 * wait, longest)

    def _compare_copies(self) -> str | None:
        wrong = [client for client in self._clients if client.fault]
        for client in wrong:
            client.say({"type": "sync"})
        return f"the copy of {wrong[0].secret} {wrong[0].fault}" if wrong else None

    def _find_every_card(self) -> str | None:
        auditor, state = self._auditor, self._auditor.state
        piles = [f"decks/{id}" for id in state["decks"]]
        found = Counter(faces_in([state["cards"], [auditor.looked.get(pile) for pile in piles]]))
        found.update(face for client in self._clients for face in client.held_faces())
        wanted = Counter(map(face_of, STOCK + BAGGED))
        if found == wanted:
            return None
        for seat in (id for id in state["players"] if id.startswith("seat")):
            self._clients[int(seat[-1])].move()
        for id, piece in state["pieces"].items():
            if piece.get("count"):
                auditor.ask("draw", thing=f"pieces/{id}", count=piece["count"])
        for id, card in state["cards"].items():
            if not card["faceUp"]:
                auditor.ask("flip", thing=f"cards/{id}", faceUp=True)
        for pile in piles:
            auditor.ask("look", thing=pile)
        return f"{list(wanted - found)} are missing, and {list(found - wanted)} are doubled"
