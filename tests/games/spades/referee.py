"""A second telling of the rules, from events alone, that shares no code with the game."""

SEATS = ["north", "east", "south", "west"]
TEAMS = {"ns": ("north", "south"), "ew": ("east", "west")}
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


class Referee:
    def __init__(self):
        self.scores = {"ns": 0, "ew": 0}
        self.bags = {"ns": 0, "ew": 0}
        self.winner = None
        self.hands_dealt = 0

    def start_hand(self):
        self.hands_dealt += 1
        self.bids, self.plays, self.taken = [], [], []

    def hear(self, events):
        for event in events:
            if handle := getattr(self, event.type.lower(), None):
                handle(event.payload)

    def bid_placed(self, payload):
        assert payload["seat"] == SEATS[(self.hands_dealt + len(self.bids)) % 4]
        self.bids.append((payload["seat"], payload.get("bid", payload["bidType"])))

    def card_played(self, payload):
        leader = self.taken[-1] if self.taken else self.bids[0][0]
        assert payload["seat"] == SEATS[(SEATS.index(leader) + len(self.plays)) % 4]
        self.plays.append((payload["seat"], payload["card"]["suit"], payload["card"]["rank"]))

    def trick_complete(self, payload):
        trick = self.plays[-4:]
        winner, _, _ = max(
            trick, key=lambda p: (p[1] == "spades", p[1] == trick[0][1], RANKS.index(p[2]))
        )
        assert payload["winnerSeat"] == winner
        self.taken.append(winner)

    def hand_scored(self, payload):
        assert len({play[1:] for play in self.plays}) == len(self.plays) == 52
        self._check_every_play_was_allowed()
        for team, seats in TEAMS.items():
            self._score(team, seats)
        assert (payload["newTotals"], payload["bags"]) == (self.scores, self.bags)
        low, high = sorted(self.scores.values())
        if low != high and (high >= 250 or low <= -250):
            self.winner = max(self.scores, key=self.scores.get)

    def game_over(self, payload):
        assert payload == {"winningTeam": self.winner, "finalScores": self.scores}

    def _check_every_play_was_allowed(self):
        held = {seat: set() for seat in SEATS}
        suits = [suit for _, suit, _ in self.plays]
        for place in reversed(range(52)):
            seat, suit, _ = self.plays[place]
            held[seat].add(suit)
            led = suits[place - place % 4]
            assert suit == led or led not in held[seat]
            if suit == "spades" and held[seat] != {"spades"}:
                assert place >= 4
                assert place % 4 or "spades" in suits[4:place]

    def _score(self, team, seats):
        target = 0
        for seat, bid in self.bids:
            if seat in seats and bid in ("nil", "blindNil"):
                prize = 50 if bid == "nil" else 100
                self.scores[team] += -prize if seat in self.taken else prize
            elif seat in seats:
                target = bid
        tricks = sum(winner in seats for winner in self.taken)
        self.scores[team] += 10 * target if tricks >= target else -10 * target
        for _ in range(target, tricks):
            self.scores[team] += 1
            self.bags[team] += 1
            if self.bags[team] == 10:
                self.bags[team] = 0
                self.scores[team] -= 100
