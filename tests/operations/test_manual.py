"""The manual's table of settings is the command's own."""

import re
from pathlib import Path

from realtime.commands.serve import serve

MANUAL = Path(__file__).parents[2] / "docs" / "operating.md"


def test_every_flag_is_listed_with_its_variable():
    listed = re.findall(r"^\| `(--[\w-]+)` \| (?:`(\w+)` )?\|", MANUAL.read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(
        (option.opts[0], option.envvar or "") for option in serve.params if not option.hidden
    )
