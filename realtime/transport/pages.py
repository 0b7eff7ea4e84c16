"""Which page or file a browser gets at which path, and under what policy."""

import re
from pathlib import Path

from quart import Response

from realtime.config import Config
from realtime.runtime.wire import Request
from realtime.transport.static_files import StaticFiles

WEB = Path(__file__).parent.parent / "web"

_FILES_PREFIX = "/app/"
_OWN_FOLDER = re.compile(r"/(play|admin|api-docs)/?")
# A link that was cut short or has grown gets the page too, which says what is wrong.
_LINK = re.compile(r"/(join|spectate)(/.*)?")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "img-src {images}"
)
_HEADERS = {
    # Always revalidated, so that the modules of two releases never mix.
    "Cache-Control": "no-cache",
    # A page's address may hold a token.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Pages:
    def __init__(self, config: Config) -> None:
        self._built_in = StaticFiles(WEB)
        self._operators = StaticFiles(config.web_root) if config.web_root else None
        home = _FILES_PREFIX if config.web_root else "/"
        self._config_js = f'window.__WS_URL__ = "";\nwindow.__TABLESIDE_HOME__ = "{home}";\n'

    async def find(self, request: Request) -> Response | None:
        """The page or file at a path that the API does not know, if there is one."""
        response: Response | None
        if request.path == "/config.js":
            response = Response(self._config_js, mimetype="text/javascript")
        else:
            response = await self._find_built_in(request)
        if response is None and self._operators:
            response = await self._operators.respond(request.path[1:], request)
        if response is not None:
            response.headers.update(_HEADERS)
        return response

    async def _find_built_in(self, request: Request) -> Response | None:
        path = request.path
        if path.startswith(_FILES_PREFIX):
            name = path.removeprefix(_FILES_PREFIX)
        elif folder := _OWN_FOLDER.fullmatch(path):
            name = folder[1]
        elif _LINK.fullmatch(path) or (path == "/" and not self._operators):
            name = "index.html"
        elif path == "/favicon.ico" and not self._operators:
            name = "icon.png"
        else:
            return None
        response = await self._built_in.respond(name, request)
        if response is not None:
            # Packs name their own pictures, on any host.
            images = "* data: blob:" if name == "play" else "'self' data:"
            response.headers["Content-Security-Policy"] = _POLICY.format(images=images)
            # A page on any host may import the JavaScript client.
            if name.startswith("client/"):
                response.headers["Access-Control-Allow-Origin"] = "*"
        return response
