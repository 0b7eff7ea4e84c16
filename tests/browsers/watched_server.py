"""The server, with watch.js added to the script that each page runs first.

WebKit's driver can neither read the console nor run a script ahead of the page's own.
"""

import runpy
from pathlib import Path

from realtime.transport.pages import Pages

WATCH = Path(__file__).with_name("watch.js").read_bytes()
find = Pages.find


async def find_watched(pages, request):
    response = await find(pages, request)
    if request.path == "/config.js":
        response.set_data(await response.get_data() + WATCH)
    return response


if __name__ == "__main__":
    Pages.find = find_watched
    runpy.run_module("sim.tethered", run_name="__main__")
