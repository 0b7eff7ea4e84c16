"""Plays poker: opens fair hands, bets every flop, and pays a high price only with a top pair."""

RANKS = "23456789TJQKA"


def act(view, prompt):
    legal = {action["type"]: action for action in prompt["legal"]}
    mine = [RANKS.index(card[0]) for card in view["places"][view["mySeat"]]["cards"]]
    board = [RANKS.index(card[0]) for card in view["board"]]
    pairs = [rank for rank in mine if (mine + board).count(rank) > 1]
    fair = pairs or (not board and max(mine) >= RANKS.index("9"))
    strong = pairs and max(pairs) >= max(board, default=RANKS.index("8"))
    unraised = view["bet"] <= (0 if board else view["settings"]["bigBlind"])
    if "raise" in legal and unraised and (fair or view["phase"] == "flop"):
        amount = max(view["bet"] + view["pot"] * 2 // 3, legal["raise"]["min"])
        return {"type": "raise", "amount": min(amount, legal["raise"]["max"])}
    stay = strong or (fair and 3 * view["toCall"] <= view["pot"])
    return legal.get("check") or legal["call" if stay else "fold"]
