"""Sending a long file without holding it in memory, or holding up anybody else."""

from collections.abc import AsyncGenerator, Iterable

import trio

from realtime.runtime.context import Runtime
from realtime.runtime.pacing import SLICE_SECONDS

CHUNK_BYTES = 64 * 1024
# `MockClock` stands still during work, so pieces are counted too.
PIECES_PER_CHUNK = 256


async def paced_chunks(
    pieces: Iterable[bytes], runtime: Runtime, address: str
) -> AsyncGenerator[bytes, None]:
    """One slice of work for each chunk, in its caller's turn. Nothing is made ahead."""
    gathered: list[bytes] = []
    size, slice_ends = 0, trio.current_time() + SLICE_SECONDS
    for piece in pieces:
        gathered.append(piece)
        size += len(piece)
        is_full = size >= CHUNK_BYTES or len(gathered) >= PIECES_PER_CHUNK
        if is_full or trio.current_time() >= slice_ends:
            await runtime.journal.committed()
            yield b"".join(gathered)
            await trio.lowlevel.checkpoint()
            await runtime.time.turn(address)
            gathered, size, slice_ends = [], 0, trio.current_time() + SLICE_SECONDS
    await runtime.journal.committed()
    yield b"".join(gathered)
