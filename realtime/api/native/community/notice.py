"""The operator's notice to everybody."""

from typing import Annotated

import msgspec

from realtime.api.native.admin.auth import Operator
from realtime.api.native.community.shapes import for_the_operator
from realtime.api.routing import Message, Shape
from realtime.community.acts import ActLog
from realtime.community.notice_board import NoticeBoard
from realtime.players.names import tidy
from realtime.runtime.instants import MINUTE
from realtime.runtime.refusal import Refusal

operator_routes = for_the_operator()


class NewNotice(Shape):
    text: Annotated[str, msgspec.Meta(max_length=300)]
    minutes: Annotated[int, msgspec.Meta(ge=1, le=30 * 24 * 60)] = 60


@operator_routes.post("/api/admin/notice", refusals=(400,))
def put_up_notice(operator: Operator, board: NoticeBoard, log: ActLog, body: NewNotice) -> Message:
    """Show everybody a notice, in place of any other. Those who come later see it too."""
    if not (text := tidy(body.text)):
        raise Refusal(400, "INVALID_BODY", "A notice needs some text.")
    board.put_up(text, body.minutes * MINUTE)
    log.add("notice", detail=text)
    return Message(f"The notice is up for {body.minutes:,} min.")


@operator_routes.delete("/api/admin/notice", refusals=(409,))
def take_down_notice(operator: Operator, board: NoticeBoard, log: ActLog) -> Message:
    """Take the notice down early."""
    if board.notice is None:
        raise Refusal(409, "NO_NOTICE", "No notice is up.")
    board.take_down()
    log.add("clear-notice")
    return Message("The notice is down.")
