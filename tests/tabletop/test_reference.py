"""The reference client's worked cases and the specification's examples, where they are at hand."""

import json
import re
from pathlib import Path

import pytest

from realtime.tabletop.errors import CATALOGUE
from tests.tabletop.kit import table_of

SHARED = Path(__file__).parents[3] / "shared"
CASES = SHARED / "tabletop-cases"
SPECIFICATION = SHARED / "specs" / "lobby-provisioning.txt"

pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="the reference data is not here")


@pytest.mark.parametrize(
    "name",
    [
        "deck-order",
        "duel-plain",
        "piece-kinds",
        "seat-mirroring",
        "snaps-and-boards",
        "sorcery-overlay",
    ],
)
async def test_a_worked_case_gives_its_state(server, name):
    state = await table_of(server, (CASES / f"{name}.request.json").read_bytes())
    expected = json.loads((CASES / f"{name}.state.json").read_bytes())
    for deck in (*state["decks"].values(), *expected["decks"].values()):
        if deck.get("shuffleOnLoad"):
            deck["cards"].sort(key=lambda card: card["id"])
    # The reference drops the names of decks and cards.
    for deck in state["decks"].values():
        for named in (deck, *deck["cards"]):
            named.pop("name", None)
    assert state == expected


async def test_the_specifications_examples(server):
    blocks = re.findall(r"```json\n(.*?)```", SPECIFICATION.read_text("utf-8"), re.S)
    smoke, hosted, board, report, worked, snaps, created, error = map(json.loads, blocks)
    with_board = {**hosted, "packs": [*hosted["packs"], board]}
    for body in (smoke, hosted, with_board, worked, {**worked, "snapPoints": snaps}):
        answer = await server.post("/v1/lobbies", body)
        assert (answer.status, list(answer.json)) == (201, list(created))

    answer = await server.post("/v1/lobbies/validate", {**hosted, "lobby": report["lobby"]})
    assert answer.body == json.dumps(report, separators=(",", ":")).encode()

    del hosted["packs"][0]["decks"][2]
    answer = await server.post("/v1/lobbies", hosted)
    assert (answer.json["error"], answer.json["details"]) == (error["error"], error["details"])


def test_the_specifications_errors_are_catalogued():
    rows = re.findall(r"^\| (\d{3}) \| `(\w+)`", SPECIFICATION.read_text("utf-8"), re.M)
    theirs = {code: int(status) for status, code in rows}
    assert theirs.pop("lobby_unreachable") == 502
    assert len(theirs) == 28
    assert {code: CATALOGUE[code].status for code in theirs} == theirs
