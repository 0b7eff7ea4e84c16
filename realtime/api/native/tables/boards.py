"""A plug-in's own board: the JavaScript file beside its Python one."""

import inspect

import trio

from realtime.api.routing import Routes, Text
from realtime.engine.engine import Engine
from realtime.runtime.refusal import Refusal

routes = Routes("Boards")


@routes.get("/api/games/<game>/board.js", documented=False)
async def board(engine: Engine, game: str) -> Text:
    """An ES module, which is empty for a game with no board. An edit shows at the next request."""
    if game not in engine.games:
        raise Refusal(404, "UNKNOWN_GAME", f"The games here are: {', '.join(engine.games)}.")
    path = trio.Path(inspect.getfile(engine.games[game])).with_suffix(".js")
    source = await path.read_text("utf-8", "replace") if await path.is_file() else ""
    return Text(source, "text/javascript; charset=utf-8")
