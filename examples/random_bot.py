"""Plays any game, legally and badly."""

import random


def act(view, prompt):
    action = dict(random.choice(prompt["legal"]))
    if "min" in action:
        action["amount"] = random.randint(action.pop("min"), action.pop("max"))
    if "choose" in action:
        action["cards"] = random.sample(action.pop("from"), action.pop("choose"))
    return action
