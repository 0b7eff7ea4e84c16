"""Shorthand for what players do."""

import msgspec
import trio
import trio.testing

from tests.support.inline import Caller, User

PASSWORD = "correct horse"


def form(name, **changes):
    return {
        "email": f"{name.lower()}@example.org",
        "username": name,
        "password": PASSWORD,
    } | changes


async def register(caller, name, **changes):
    answer = await caller.post("/api/auth/register", form(name, **changes))
    assert answer.status == 201, answer
    return User(caller.server, answer.json)


async def log_in(server, name, password=PASSWORD, address="127.0.0.1"):
    body = {"email": f"{name.lower()}@example.org", "password": password}
    return await Caller(server, address=address).post("/api/auth/login", body)


async def signed_in(caller):
    status = (await caller.get("/api/auth/me")).status
    assert status in (200, 401)
    return status == 200


def bearer(server, token):
    return Caller(server, {"Authorization": f"Bearer {token}"})


async def token_of(user):
    return (await user.post("/api/auth/token")).ok()["token"]


async def at_once(calls):
    """Run calls side by side, and return their answers."""
    answers = []

    async def run(call):
        answers.append(await call)

    async with trio.open_nursery() as nursery:
        for call in calls:
            nursery.start_soon(run, call)
    return answers


async def holdings(server):
    """All that the server holds, in memory and on disk, once it is idle."""
    await trio.testing.wait_all_tasks_blocked()
    tasks = trio.lowlevel.current_statistics().tasks_living
    return server.core.statistics(), server.store.counts(), tasks


async def pass_time(server, seconds, restart):
    if restart:
        await trio.testing.wait_all_tasks_blocked()
        await server.restart(down_for=seconds)
    else:
        await trio.sleep(seconds)


def before_slow_work(server, pause):
    """Await `pause()` before each job for a thread, other than a commit."""
    workers = server.core.runtime.workers
    in_thread = workers.in_thread

    async def after_pause(function, *arguments):
        if function != server.store.write:
            await pause()
        return await in_thread(function, *arguments)

    workers.in_thread = after_pause


def stored_bytes(server):
    return b"".join(path.read_bytes() for path in server.config.data_dir.glob("tableside.db*"))


async def store_account(server, name, email):
    """Write an account as format 1 did, which took names that are refused today, and restart."""
    made = await register(server, "Placeholder", email=email)
    record = msgspec.msgpack.decode(server.store.get("player", made.id)) | {"name": name}
    journal = server.core.runtime.journal
    journal.put("player", made.id, msgspec.msgpack.encode(record))
    await journal.committed()
    await server.restart()
    return made
