"""The log of what the operator has done."""

import logging
from collections import deque
from typing import Literal

import msgspec

from realtime.runtime.context import Runtime
from realtime.runtime.records import Records

log = logging.getLogger(__name__)

ACTS_KEPT = 10_000

Verb = Literal[
    "mute",
    "unmute",
    "ban",
    "unban",
    "rename",
    "restore-name",
    "reset-password",
    "close-report",
    "end-table",
    "end-tabletop",
    "end-competition",
    "notice",
    "clear-notice",
    "close",
    "open",
    "invite",
    "withdraw-invitation",
]


class Act(msgspec.Struct, omit_defaults=True):
    number: int
    at: float
    verb: Verb
    player_id: str | None = None
    detail: str = ""


class ActLog:
    def __init__(self, runtime: Runtime) -> None:
        self._now = runtime.clock.now
        self._records = Records(runtime.journal, "operator_act", Act)
        stored = (act for _, act in self._records.items())
        # Oldest first.
        self.acts = deque(sorted(stored, key=lambda act: act.number))
        self._named = {act.player_id for act in self.acts if _holds_names(act)}

    def add(self, verb: Verb, player_id: str | None = None, detail: str = "") -> None:
        number = self.acts[-1].number + 1 if self.acts else 1
        act = Act(number, self._now(), verb, player_id, detail)
        self.acts.append(act)
        self._records.put(str(number), act)
        if _holds_names(act):
            self._named.add(player_id)
        if len(self.acts) > ACTS_KEPT:
            self._records.delete(str(self.acts.popleft().number))
        # Any other detail may hold a player's name or a tabletop's key.
        subject = detail if verb in ("end-table", "end-competition", "close") else player_id
        log.info("The operator's act %d: %s", number, f"{verb} {subject or ''}".strip())

    def forget(self, player_id: str) -> None:
        """Take a deleted player's names out. The acts stay."""
        if player_id in self._named:
            self._named.remove(player_id)
            for act in self.acts:
                if act.player_id == player_id and _holds_names(act):
                    act.detail = ""
                    self._records.put(str(act.number), act)


def _holds_names(act: Act) -> bool:
    return act.verb in ("rename", "restore-name")
