"""What PostgreSQL is told. The records and the log are those of `store.py`.

Whatever writes during play is one statement, outside any transaction. So a process that freezes
leaves no lock behind for its successor to wait for.
"""

from realtime.runtime.shared.database import LEASE_SECONDS, RECONNECT_SECONDS, RESERVED_SECONDS
from realtime.runtime.store import FORMAT_VERSION

# Keys are bytes, and indexed by their hash, since callers choose some: text could not hold a NUL,
# nor an index a long key. A deleted record stays, with no body, until every standby has seen that.
SCHEMA = f"""
SELECT pg_advisory_xact_lock(hashtext('tableside_lease'));
CREATE TABLE IF NOT EXISTS tableside_lease (
    is_the_one boolean PRIMARY KEY DEFAULT true CHECK (is_the_one),
    format integer NOT NULL DEFAULT {FORMAT_VERSION},
    term text NOT NULL DEFAULT '',
    number bigint NOT NULL DEFAULT 0,
    last_term text NOT NULL DEFAULT '',
    last_number bigint NOT NULL DEFAULT 0,
    holder text,
    successor text,
    renewed timestamptz NOT NULL DEFAULT '-infinity'
);
CREATE TABLE IF NOT EXISTS tableside_records (
    place bigint GENERATED ALWAYS AS IDENTITY,
    kind text NOT NULL, key bytea NOT NULL, body bytea, expires double precision, owner text,
    number bigint NOT NULL
);
CREATE UNIQUE INDEX IF NOT EXISTS tableside_records_by_key ON tableside_records (kind, sha256(key));
CREATE INDEX IF NOT EXISTS tableside_records_by_number ON tableside_records (number);
CREATE INDEX IF NOT EXISTS tableside_records_deleted ON tableside_records (number)
    WHERE body IS NULL;
CREATE TABLE IF NOT EXISTS tableside_log (
    place bigint GENERATED ALWAYS AS IDENTITY,
    batch bigint NOT NULL, name text NOT NULL, entries bytea NOT NULL,
    PRIMARY KEY (name, batch, place)
);
CREATE TABLE IF NOT EXISTS tableside_notes (name text PRIMARY KEY, body bytea NOT NULL);
INSERT INTO tableside_lease DEFAULT VALUES ON CONFLICT DO NOTHING;
"""
HAS_SCHEMA = "SELECT to_regclass('tableside_notes') IS NOT NULL"

# The promise that a commit lasts must not depend on the database's defaults. The time limits
# clear away the sessions of processes that have frozen, or have given up on an answer.
SESSION = """
SET lock_timeout = '2s';
SET statement_timeout = 0;
SET idle_in_transaction_session_timeout = '60s';
SET default_transaction_isolation = 'read committed';
SET jit = off;
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') IN ('off', 'local')
"""
_END_SESSIONS = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE usename = current_user AND datname = current_database() AND pid <> pg_backend_pid()
"""
END_MY_OLD_SESSIONS = f"{_END_SESSIONS} AND application_name = %(me)s"
END_LAPSED_HOLDERS_SESSIONS = f"""
{_END_SESSIONS} AND application_name = (
    SELECT holder FROM tableside_lease WHERE renewed < now() - interval '{LEASE_SECONDS} s'
)
"""

_LEASE = "term, number, last_term, last_number, successor IS NOT NULL"
READ_LEASE = f"SELECT format, {_LEASE} FROM tableside_lease"
# A restart of the database ends every session, so the holder's time to reconnect starts then.
_HAS_LAPSED = f"""(
    holder IS NULL OR renewed < now() - interval '{LEASE_SECONDS} s' OR (
        greatest(renewed, pg_postmaster_start_time()) < now() - interval '{RECONNECT_SECONDS} s'
        AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = holder)
    )
)"""
TAKE_LEASE = f"""
UPDATE tableside_lease SET format = {FORMAT_VERSION}, last_term = term, last_number = number,
    term = %(term)s, holder = %(me)s, successor = NULL, renewed = now()
WHERE format <= {FORMAT_VERSION} AND (holder = %(me)s OR {_HAS_LAPSED}) AND (
    successor IS NULL OR successor = %(me)s OR renewed < now() - interval '{RESERVED_SECONDS} s'
)
"""
ASK_FOR_LEASE = f"""
UPDATE tableside_lease SET successor = %(me)s WHERE successor IS NULL AND format <= {FORMAT_VERSION}
"""
RELEASE = "UPDATE tableside_lease SET holder = NULL, renewed = now() WHERE holder = %(me)s"

_FENCE = f"""
UPDATE tableside_lease SET number = %(number)s, renewed = now()
WHERE term = %(term)s AND number = %(number)s - {{steps}} RETURNING {_LEASE}
"""
RENEW = _FENCE.format(steps=0)
# Each part of a commit joins with `fence`, which has no row if the commit may not go through.
FENCE = f"WITH fence AS ({_FENCE.format(steps=1)})"
PUT_RECORDS = """, put AS (
    INSERT INTO tableside_records (kind, key, body, expires, owner, number)
    SELECT new.*, fence.number FROM fence, unnest(
        %(kinds)b::text[], %(keys)b::bytea[], %(bodies)b::bytea[], %(expiries)b::float8[],
        %(owners)b::text[]
    ) AS new
    ON CONFLICT (kind, sha256(key)) DO UPDATE SET
        body = excluded.body, expires = excluded.expires, owner = excluded.owner,
        number = excluded.number
)"""
ADD_TO_LOG = """, add{n} AS (
    INSERT INTO tableside_log (batch, name, entries)
    SELECT %(batch)s, %(log{n})s, %(entries{n})b FROM fence
)"""
TRIM_LOG = """, trim{n} AS (
    DELETE FROM tableside_log USING fence WHERE name = %(trimmed{n})s AND batch <= %(until{n})s
)"""
COMMIT_RESULT = " SELECT * FROM fence"
FORGET_DELETIONS = "DELETE FROM tableside_records WHERE body IS NULL AND number <= %(number)s"

BEGIN_READING = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
_RECORDS = "SELECT kind, key, body, expires, owner FROM tableside_records"
ALL_RECORDS = f"{_RECORDS} WHERE body IS NOT NULL ORDER BY place"
RECORDS_SINCE = f"{_RECORDS} WHERE number > %(number)s ORDER BY place"
WHOLE_LOG = "SELECT batch, name, entries FROM tableside_log ORDER BY place"

LOCK_IF_LAPSED = f"SELECT FROM tableside_lease WHERE {_HAS_LAPSED} FOR UPDATE"
# No copy follows from the new term, so each of them starts afresh.
START_AFRESH = f"""
DELETE FROM tableside_records;
DELETE FROM tableside_log;
UPDATE tableside_lease SET format = {FORMAT_VERSION}, holder = NULL, successor = NULL,
    term = gen_random_uuid(), number = number + 1, last_term = gen_random_uuid()
"""
COPY_RECORDS = "COPY tableside_records (kind, key, body, expires, owner, number) FROM STDIN"
COPY_LOG = "COPY tableside_log (batch, name, entries) FROM STDIN"

READ_NOTE = "SELECT body FROM tableside_notes WHERE name = %(name)s"
WRITE_NOTE = """
INSERT INTO tableside_notes VALUES (%(name)s, %(body)s)
ON CONFLICT (name) DO UPDATE SET body = excluded.body
"""
