import logging
import sqlite3
from contextlib import closing

import pytest

from realtime.runtime.logs import _Formatter
from realtime.runtime.store import SWEEP_ROWS, Changes, Row, Store


def test_a_batch_is_written_whole_or_not_at_all():
    store = Store(None)
    records = {("kind", "a"): Row(b"1", None), ("kind", None): Row(b"2", None)}
    with pytest.raises(sqlite3.IntegrityError):
        store.write(Changes(1, records, {"moves": b"x"}))
    assert store.counts() == {"log": 0}


def test_a_sweep_takes_what_is_filed_under_a_key_a_little_at_a_time():
    store = Store(None)
    records = {("kind", f"a/{n}"): Row(b"", None) for n in range(SWEEP_ROWS + 5)}
    records |= {("kind", key): Row(b"", None) for key in ("a-/1", "a0", "ab/1")}
    store.write(Changes(1, records | {("kind", "a"): Row(b"", 10), ("other", "a/1"): Row(b"", 11)}))
    store.write(Changes(2, sweep_until=10))
    assert (store.counts()["kind"], store.next_expiry()) == (9, 10)
    store.write(Changes(3, sweep_until=10))
    assert (store.counts(), store.next_expiry()) == ({"kind": 3, "other": 1, "log": 0}, 11)


def test_an_exceptions_text_stays_out_of_the_log():
    card = "".join(["A", "S"])
    try:
        {}[card]
    except KeyError as error:
        record = logging.makeLogRecord({"msg": "failed", "exc_info": (KeyError, error, None)})
    text = _Formatter().format(record)
    assert "KeyError" in text and "{}[card]" in text and card not in text


def test_a_commit_asks_the_drive_to_empty_its_cache(tmp_path):
    with closing(Store(tmp_path / "db")) as store:
        assert store._writer.execute("PRAGMA fullfsync").fetchone() == (1,)


@pytest.mark.logs_errors
async def test_damage_that_is_met_while_serving_is_one_line_in_the_log(server, caplog):
    await server.guest()
    server.store._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    database = server.config.data_dir / "tableside.db"
    sound = database.read_bytes()
    database.write_bytes(sound[:4096].ljust(len(sound), b"\xff"))
    assert (await server.get("/api/auth/verify-email?token=x")).status == 503
    [line] = caplog.text.splitlines()
    assert "is damaged" in line
