"""Running a community, as one part of a server."""

import trio

from realtime.community.acts import ActLog
from realtime.community.moderation import Moderation
from realtime.community.notice_board import NoticeBoard
from realtime.community.recent_chat import RecentChat
from realtime.community.reports import Reports
from realtime.competitions.queue import Queue
from realtime.players.notices import Notice, Removed
from realtime.players.registry import Players
from realtime.runtime.context import Runtime
from realtime.tabletop.relay import Relay


class Community:
    def __init__(
        self,
        runtime: Runtime,
        players: Players,
        queue: Queue,
        relay: Relay,
    ) -> None:
        self.log = ActLog(runtime)
        self.chat = RecentChat(runtime)
        self.reports = Reports(runtime, self.chat)
        self.board = NoticeBoard(runtime, relay)
        moderation = Moderation(runtime, players, queue, relay, self.log)
        # What a handler may ask for by its type.
        self.services = [self.log, self.reports, self.board, moderation]
        players.notices.listeners.append(self._hear)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.reports.reaper.run)
            nursery.start_soon(self.board.timer.run)

    def statistics(self) -> dict[str, int]:
        return {"open_reports": len(self.reports.open)}

    def _hear(self, notice: Notice) -> None:
        if isinstance(notice, Removed):
            self.chat.forget(notice.player_id)
            self.reports.note_deleted(notice.player)
            self.log.forget(notice.player_id)
