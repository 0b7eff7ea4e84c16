"""The operator's notice, which every socket gets: when it is put up, and on opening."""

import msgspec

from realtime.runtime.context import Runtime
from realtime.runtime.expiry import Deadlines
from realtime.runtime.hub import Client
from realtime.runtime.records import Records
from realtime.runtime.wire import ServerMessage
from realtime.tabletop.relay import Relay

_KEY = "current"


class NoticeChanged(ServerMessage):
    """The operator's notice to everybody. `text` is null when it is taken down."""

    type = "NOTICE"
    text: str | None


class PostedNotice(msgspec.Struct, frozen=True):
    text: str
    until: float


class NoticeBoard:
    def __init__(self, runtime: Runtime, relay: Relay) -> None:
        self._runtime = runtime
        self._relay = relay
        self._stored = Records(runtime.journal, "notice", PostedNotice)
        self.timer: Deadlines[str] = Deadlines(runtime.clock.now, lambda _: self.take_down())
        self.notice: PostedNotice | None = None
        for _, notice in self._stored.items():
            self._show(notice)

    def put_up(self, text: str, seconds: float) -> None:
        notice = PostedNotice(text, self._runtime.clock.now() + seconds)
        self._stored.put(_KEY, notice)
        self._show(notice)

    def take_down(self) -> None:
        self._stored.delete(_KEY)
        self._show(None)

    def greet(self, client: Client) -> None:
        if self.notice:
            self._runtime.hub.reply(client, NoticeChanged(self.notice.text))

    def _show(self, notice: PostedNotice | None) -> None:
        self.notice, text = notice, notice.text if notice else None
        if notice:
            self.timer.set(_KEY, notice.until)
        else:
            self.timer.cancel(_KEY)
        self._runtime.hub.tell_everybody(NoticeChanged(text))
        self._relay.announce(text)
