"""What the real command writes to its log."""

import json
from datetime import datetime

import pytest

from sim.server_process import ServerProcess
from tests.support.inline import Caller
from tests.support.raw import UPGRADE, Remote, encode_request
from tests.support.tables import TableHandle, waiting_table

FAULTY_GAME = """
from examples.hearts import Hearts as _Hearts

class Faulty(_Hearts):
    name = "faulty"

    def deal(self, rng):
        raise ValueError("the ace " + "of spades")

del _Hearts
"""


@pytest.mark.parametrize("format", ["json", "text"])
async def test_the_log_tells_of_faults_and_holds_no_secret(tmp_path, format):
    game = tmp_path / "faulty.py"
    game.write_text(FAULTY_GAME)
    with ServerProcess(["--log-format", format, "--game", str(game)]) as process:
        remote = Remote(process.url)
        account = {"email": "ann@cards.example", "username": "Ann", "password": "a long password"}
        (await remote.post("/api/auth/register", account)).ok()
        await remote.post("/api/auth/login", account | {"password": "a mistyped password"})
        waiting = await waiting_table(remote)
        host, link = waiting.host, await waiting.link()
        jwt = (await host.post("/api/auth/token")).ok()["token"]
        for target in (f"/?token={jwt}", f"/?sessionId={host.session_id}", f"/nowhere?{jwt}"):
            for headers in (UPGRADE, {"Bad Header": jwt}, {"Host": jwt + "/"}):
                wire = await remote.dial()
                await wire.send(encode_request("GET", target, headers))
                await wire.answer()
                wire.close()
        await remote.get(f"/join/{link}")
        await remote.get("/metrics", headers={"authorization": "Bearer a-wrong-token"})

        (await host.post("/api/tables", {"tableId": "T1", "gameType": "faulty"})).ok()
        for seat in ("east", "south", "west"):
            answer = await TableHandle("T1", host).do(host, "add-bot", seat=seat)
        assert answer.status == 500
        operator = Caller(remote, {"authorization": f"Bearer {process.admin_token}"})
        (await operator.post("/api/admin/tables/T1/terminate")).ok()
        assert process.stop() == 0
        log = process.log()

    secrets = [host.session_id, link, jwt, process.admin_token, "a-wrong-token", "ace of spades"]
    assert [text for text in (*secrets, "password", account["email"]) if text in log] == []
    assert "Table T1 failed" in log and "end-table T1" in log
    if format == "json":
        fault, ending = map(json.loads, log.splitlines())
        assert (fault["level"], fault["message"]) == ("error", "Table T1 failed")
        assert "faulty.py" in fault["traceback"] and fault["traceback"].endswith("ValueError")
        assert (ending["level"], ending["logger"]) == ("info", "realtime.community.acts")
        assert datetime.fromisoformat(fault["time"]) <= datetime.fromisoformat(ending["time"])
