"""Checking a DuckDB file's block checksums, which DuckDB does only for the blocks that it reads.

The layout is that of storage version 1.0: three headers, then blocks. Each starts with a checksum.
"""

import hashlib
from collections.abc import Iterator
from io import FileIO
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HEADER_BYTES, BLOCK_BYTES, WORD_BYTES = 4096, 262_144, 8
FIRST_BLOCK = 3 * HEADER_BYTES
CHECKSUM_START, CHECKSUM_FACTOR = 5381, 0xBF58476D1CE4E5B9
ITERATION, FREE_LIST, BLOCK_COUNT = 1, 3, 4  # words of the second and third headers
# Metadata is a chain of pieces. A pointer has the piece in its top byte, and the block below.
PIECE_BYTES, NO_POINTER = 4088, 2**64 - 1

Words = NDArray[np.uint64]


def is_damaged(database: Path) -> bool:
    """Whether a header or a block in use is missing or altered. Nobody may be writing the file."""
    with FileIO(database) as file:
        headers = [_read(file, at, HEADER_BYTES) for at in range(0, FIRST_BLOCK, HEADER_BYTES)]
        if not all(map(_is_sound, headers)):
            return True
        header = max(headers[1:], key=lambda words: int(words[ITERATION]))
        blocks = range(header[BLOCK_COUNT])
        bad = {block for block in blocks if not _is_sound(_read(file, _start(block), BLOCK_BYTES))}
        if not bad:
            return False
        # A kill or a full disk can leave half a write in a free block, which does no harm.
        free_list = _metadata(file, int(header[FREE_LIST]), bad)
        return not bad.issubset(islice(free_list, min(next(free_list, 0), len(blocks))))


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
        at = _start(block) + WORD_BYTES + piece * PIECE_BYTES
        pointer, *words = _read(file, at, PIECE_BYTES).tolist()
        yield from words


def _start(block: int) -> int:
    return FIRST_BLOCK + block * BLOCK_BYTES


def _read(file: FileIO, at: int, size: int) -> Words:
    """Zeros stand for whatever lies past the end."""
    words = np.zeros(size // WORD_BYTES, "<u8")
    file.seek(at)
    file.readinto(words.data)
    return words


def _is_sound(words: Words) -> bool:
    return bool(words[0] == np.bitwise_xor.reduce(words[1:] * CHECKSUM_FACTOR) ^ CHECKSUM_START)
