"""Checking a DuckDB file's block checksums, which DuckDB does only for the blocks that it reads.

The layout is that of storage version 1.0: three headers, then blocks. Each starts with a checksum.
"""

import hashlib
import struct
from collections.abc import Iterator
from io import FileIO
from itertools import islice
from pathlib import Path

import numpy as np

HEADER_BYTES, BLOCK_BYTES, WORD_BYTES = 4096, 262_144, 8
FIRST_BLOCK = 3 * HEADER_BYTES
CHECKSUM_START, CHECKSUM_FACTOR = 5381, 0xBF58476D1CE4E5B9
ITERATION, FREE_LIST, BLOCK_COUNT = 1, 3, 4  # words of the second and third headers
# Metadata is a chain of pieces. A pointer has the piece in its top byte, and the block below.
PIECE_BYTES, NO_POINTER = 4088, 2**64 - 1


def is_damaged(database: Path) -> bool:
    """Whether a header or a block in use is missing or altered. Nobody may be writing the file."""
    with FileIO(database) as file:
        if _wrong_checksums(file, 0, HEADER_BYTES, 3):
            return True
        headers = (_read(file, at, HEADER_BYTES) for at in (HEADER_BYTES, 2 * HEADER_BYTES))
        header = max(headers, key=lambda words: words[ITERATION])
        bad = _wrong_checksums(file, FIRST_BLOCK, BLOCK_BYTES, header[BLOCK_COUNT])
        if not bad:
            return False
        # A kill or a full disk can leave half a write in a free block, which does no harm.
        free_list = _metadata(file, header[FREE_LIST], bad)
        return not bad.issubset(islice(free_list, next(free_list, 0)))


def fingerprint(database: Path) -> str:
    """A digest of the stored checksums, which changes whenever DuckDB writes the file."""
    with FileIO(database) as file:
        digest = hashlib.sha256(file.read(FIRST_BLOCK))
        for at in range(FIRST_BLOCK, database.stat().st_size, BLOCK_BYTES):
            file.seek(at)
            digest.update(file.read(WORD_BYTES))
    return digest.hexdigest()[:16]


def _metadata(file: FileIO, pointer: int, bad_blocks: set[int]) -> Iterator[int]:
    while pointer != NO_POINTER:
        piece, block = divmod(pointer, 2**56)
        if block in bad_blocks:
            return
        at = FIRST_BLOCK + block * BLOCK_BYTES + WORD_BYTES + piece * PIECE_BYTES
        pointer, *words = _read(file, at, PIECE_BYTES)
        yield from words


def _read(file: FileIO, at: int, size: int) -> tuple[int, ...]:
    file.seek(at)
    return struct.unpack(f"<{size // WORD_BYTES}Q", file.read(size))


def _wrong_checksums(file: FileIO, at: int, size: int, count: int) -> set[int]:
    """Which of `count` blocks from an offset are altered or cut short."""
    words, wrong = np.empty(size // WORD_BYTES, "<u8"), set()
    file.seek(at)
    for block in range(count):
        is_whole = file.readinto(words.data) == size
        words[1:] *= CHECKSUM_FACTOR
        if not is_whole or np.bitwise_xor.reduce(words) != CHECKSUM_START:
            wrong.add(block)
    return wrong
