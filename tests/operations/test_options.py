"""Values that no option should take."""

import click
import pytest

from realtime.commands.bot import bot
from realtime.commands.options import HttpUrl
from realtime.commands.serve import serve


def test_no_number_may_be_nan():
    options = [p for p in (*serve.params, *bot.params) if isinstance(p.type, click.FloatRange)]
    assert options
    for option in options:
        with pytest.raises(click.BadParameter, match="not a number"):
            option.type.convert("nan", option, None)


@pytest.mark.parametrize("text", ["cards.example", "http://a:0", "http://a:x", "http://a/\x01"])
def test_what_is_no_address_is_refused(text):
    with pytest.raises(click.BadParameter, match="not an address"):
        HttpUrl().convert(text, None, None)


@pytest.mark.parametrize("rest", ["/cards", "/?a=b", "/#/lobby"])
def test_the_public_address_has_no_path(tableside, tmp_path, rest):
    (tmp_path / "file").touch()
    folder = tmp_path / "file" / "data"
    result = tableside("serve", "--data-dir", folder, "--public-url", f"https://example.org{rest}")
    assert (result.exit_code, "such as https://example.org." in result.stderr) == (2, True)
