"""Plays Spades: bids its aces, kings and long spades, then plays its highest card."""

RANKS = [*"23456789", "10", *"JQKA", "little_joker", "big_joker"]
PARTNER = {"north": "south", "south": "north", "east": "west", "west": "east"}


def act(view, prompt):
    if view["phase"] == "playing":
        return max(prompt["legal"], key=lambda action: RANKS.index(action["card"]["rank"]))
    if "myHand" not in view:
        return {"type": "reveal"}
    if view["phase"] == "blind_nil_exchange":
        return {"type": "exchange", "cards": view["myHand"][-2:]}
    tricks = sum(card["rank"] in ("A", "K") for card in view["myHand"])
    tricks += max(0, sum(card["suit"] == "spades" for card in view["myHand"]) - 3)
    partners = view["bids"][PARTNER[view["mySeat"]]]
    tricks += partners if view["rules"]["bidding"] == "team" and type(partners) is int else 0
    numbers = [action for action in prompt["legal"] if type(action.get("bid")) is int]
    return min(numbers, key=lambda action: abs(action["bid"] - tricks))
