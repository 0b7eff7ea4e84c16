"""The bot's end: load the file, and answer each prompt."""

import os
import random
import reprlib
import socket
import time
import traceback
from pathlib import Path

import msgspec

from realtime.client.botfile import Act, BadBot, load_bot
from sim.apart.messages import Answer, Ask, Load, as_line, printable

NO_ACTION = "An action is a dict of JSON values."


def serve(line: socket.socket) -> None:
    requests = line.makefile("rb")
    load = msgspec.json.decode(requests.readline(), type=Load)
    path = Path(os.fsdecode(load.path))
    random.seed(load.seed)
    try:
        act = load_bot(path)
    except BadBot as error:
        # On a cluster the file is in another folder, and the report must read the same.
        cause = printable(str(error).replace(str(path), path.name))
        line.sendall(as_line(Answer(fault=f"did not start. {cause}")))
        return
    line.sendall(as_line(Answer()))
    decode = msgspec.json.Decoder(Ask).decode
    for request in requests:
        line.sendall(_answer(act, decode(request)))


def describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{printable(repr(error))} at {printable(Path(frame.filename).name)}:{frame.lineno}"


def played(action: object, objection: str) -> str:
    return printable(f"played {reprlib.repr(action)}. {objection}")


def _answer(act: Act, ask: Ask) -> bytes:
    if ask.seed is not None:
        random.seed(ask.seed)
    started = time.process_time()
    try:
        action = act(ask.view | {"prompt": ask.prompt}, ask.prompt)
    except BaseException as error:
        return as_line(Answer(fault=f"raised {describe(error)}"))
    try:
        return as_line(Answer(action, time.process_time() - started))
    except (TypeError, ValueError, OverflowError, RecursionError, msgspec.MsgspecError):
        return as_line(Answer(fault=played(action, NO_ACTION), broke_rules=True))
