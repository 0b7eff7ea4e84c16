"""Real players, tables and links on a running server, for made-up requests to name."""

import uuid

from tests.support.tables import ARENA, POKER, SEATS
from tests.tabletop.kit import duel


class Furnishing:
    """`host` and `friend` are session headers. `values` has real values by parameter or field."""

    def __init__(self, call):
        self._call = call
        self.host, self.friend, third = (self._guest() for _ in range(3))
        call("POST", "/api/friends/request", self.host, {"playerId": self.friend["x-player-id"]})
        call("POST", "/api/friends/accept", self.friend, {"playerId": self.host["x-player-id"]})
        call("POST", "/api/friends/request", third, {"playerId": self.host["x-player-id"]})
        waiting, playing = (call("POST", "/api/tables", self.host)["tableId"] for _ in range(2))
        self._do(waiting, "sit", self.friend, seat="east")
        for seat in SEATS[1:]:
            self._do(playing, "add-bot", self.host, seat=seat)
        poker, arena = self._chip_table("poker", POKER), self._chip_table("arena", ARENA)
        # One finished hand, for the history.
        self._do(poker, "sit-out", self.friend)
        for player in (self.host, self.friend):
            if prompt := call("GET", f"/api/tables/{poker}/state", player).get("prompt"):
                self._do(poker, "act", player, turn=prompt["turn"], action={"type": "fold"})
        invite = self._do(playing, "invite", self.host, playerId=self.friend["x-player-id"])
        links = [self._do(waiting, f"{kind}-link", self.host) for kind in ("join", "spectator")]
        self.values = {
            "tableId": [waiting, playing, poker, arena],
            "playerId": [player["x-player-id"] for player in (self.host, self.friend, third)],
            "token": [link["token"] for link in links],
            "inviteId": [invite["inviteId"]],
            "number": ["1", "1.phh"],
            "lobby": [call("POST", "/v1/lobbies", {}, duel())["lobby"]],
            "seat": [*SEATS, 0, 3],
            "gameType": ["spades", "poker", "arena", "all"],
            "settings": [POKER, ARENA, {}],
            "packs": [duel()["packs"]],
            "layout": [duel()["layout"]],
            "amount": [1, 100],
            "turn": [1, 2, 4],
            "action": [{"type": "bid", "bid": 3}, {"type": "bid", "card": 3}],
            "bid": [3, "nil"],
            "level": ["basic"],
            "email": [f"{uuid.uuid4().hex}@cards.example"],
        }

    def _guest(self):
        session = self._call("POST", "/api/auth/guest", {})
        return {"x-session-id": session["sessionId"], "x-player-id": session["playerId"]}

    def _do(self, table_id, action, player, /, **body):
        return self._call("POST", f"/api/tables/{table_id}/{action}", player, body)

    def _chip_table(self, game, settings):
        table = {"tableId": uuid.uuid4().hex, "gameType": game, "settings": settings}
        self._call("POST", "/api/tables", self.host, table)
        for player in (self.host, self.friend):
            self._call("POST", "/api/deposit", player, {"tableId": table["tableId"], "amount": 100})
        return table["tableId"]
