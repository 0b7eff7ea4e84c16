import logging
import sqlite3

import pytest

from realtime.runtime.logs import _Formatter
from realtime.runtime.store import SWEEP_ROWS, Changes, Row, Store


def test_a_batch_is_written_whole_or_not_at_all():
    store = Store(None)
    records = {("kind", "a"): Row(b"1", None), ("kind", "b"): Row(None, None)}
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
