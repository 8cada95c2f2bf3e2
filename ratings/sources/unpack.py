"""Paths to the bytes of the files in them. Archives are opened in memory, never written out."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from ..errors import RatingsError
from .messages import NotOursError, printable, shortened
from .workbooks import check_extent, sheets_as_csv

MB = 2**20
CHUNK_BYTES = 64 * 1024
# The largest public file, a season of flat liveData actions, is about 250 MB unpacked.
MAX_FILE_BYTES = 1024 * MB
# Thirty seasons of liveData are 20 GB in 80,000 files.
MAX_ARCHIVE_BYTES = 32 * 1024 * MB
MAX_FILES = 200_000
# Real files shrink up to 50-fold. Little is at stake below the floors, so they are always allowed.
MAX_EXPANSION = 200
FILE_FLOOR_BYTES, ARCHIVE_FLOOR_BYTES = 64 * MB, 1024 * MB
MAX_LAYERS = 4  # a .json.gz in a .tar.xz has three
MAX_FOLDER_DEPTH = 32

# By a file's first bytes.
DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh": bz2.open,
}
ZIP_MAGIC = b"PK\x03\x04"
TAR_MAGIC, TAR_MAGIC_AT = (b"ustar\0", b"ustar  \0"), 257
XLS_MAGIC = b"\xd0\xcf\x11\xe0"
WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}  # a workbook is a zip that holds one
# In a folder or archive, only files with these endings, or none, are opened.
DATA_SUFFIXES = {
    *("", ".csv", ".tsv", ".tab", ".txt", ".json", ".parquet", ".pq"),
    *(".gz", ".xz", ".bz2", ".zip", ".tar", ".tgz", ".txz", ".tbz2"),
    *(".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"),
}
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


class File(NamedTuple):
    name: str
    data: bytes


Found = Iterator[File | NotOursError]
Members = Iterator[tuple[str, int, IO[bytes] | None]]  # name, size, content


class SizeLimit:
    """How much one file on disk may unpack to, in each file that it holds and in all."""

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.each = min(max(size * MAX_EXPANSION, FILE_FLOOR_BYTES), MAX_FILE_BYTES)
        self.left = min(max(size * MAX_EXPANSION, ARCHIVE_FLOOR_BYTES), MAX_ARCHIVE_BYTES)

    def check_file(self, name: str, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise RatingsError(
                f"{name} is too large: the limit is {MAX_FILE_BYTES // MB:,} MB a file, unpacked. "
                "Split it by season."
            )
        if size > self.each:
            raise self._exceeded()

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise self._exceeded()

    def _exceeded(self) -> RatingsError:
        return RatingsError(
            f"{self.name} is too large when unpacked: the limits are {MAX_EXPANSION} times its "
            f"packed size and {MAX_ARCHIVE_BYTES // MB:,} MB."
        )


class LimitedReader(io.RawIOBase):
    """A decompressor whose output, read or skipped, is charged to an allowance."""

    def __init__(self, stream: Any, limit: SizeLimit) -> None:
        self.stream, self.limit = stream, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.stream.readinto(buffer)
        self.limit.spend(size)
        return size


def unpack(path: Path) -> Found:
    """Every file at `path`, in name order, or the reason for not opening it."""
    with reading(str(path)):
        found = _walk(path, set(), 0) if path.is_dir() else _open(path)
        for count, file in enumerate(found, 1):
            if count > MAX_FILES:
                raise RatingsError(f"{path} holds more than {MAX_FILES:,} files, the limit.")
            yield file


def read_files(path: Path) -> list[File]:
    """The file at `path`, or those of its archive, or the sheets of its workbook."""
    if path.is_dir():
        raise RatingsError(f"{path} is a folder. Name one file.")
    return [file for file in unpack(path) if isinstance(file, File)]


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise RatingsError(f"{name} does not exist.") from None
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise RatingsError(f"{name} cannot be read: {cause}.") from None


def _walk(folder: Path, seen: set[Path], depth: int) -> Found:
    if depth > MAX_FOLDER_DEPTH:
        raise RatingsError(f"{folder} is more than {MAX_FOLDER_DEPTH} folders deep, the limit.")
    seen.add(folder.resolve())
    with reading(str(folder)):
        paths = sorted(folder.iterdir())
    for path in paths:
        if path.is_dir() and not _hidden(path.name):
            if path.resolve() not in seen:  # links can form loops
                yield from _walk(path, seen, depth + 1)
        elif path.is_file() and _promising(path.name):
            yield from _open(path)
        else:
            yield _not_data(printable(str(path)))


def _open(path: Path) -> Found:
    name = printable(str(path))
    with reading(name), path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        limit = SizeLimit(name, size or MAX_FILE_BYTES)  # a pipe has no size
        if not _packed(stream.peek(tarfile.BLOCKSIZE)):
            limit.check_file(name, size)
        yield from _unwrap(name, stream, limit, 0)


def _packed(head: bytes) -> bool:
    return head.startswith((*DECOMPRESSORS, ZIP_MAGIC)) or head.startswith(TAR_MAGIC, TAR_MAGIC_AT)


def _unwrap(name: str, stream: Any, limit: SizeLimit, layers: int) -> Found:
    head = stream.peek(tarfile.BLOCKSIZE)
    if head.startswith(XLS_MAGIC):
        yield from starmap(File, sheets_as_csv(name, _read(name, stream, limit)))
        return
    if not _packed(head):
        yield File(name, _read(name, stream, limit))
        return
    if layers == MAX_LAYERS:
        raise RatingsError(f"{name} is packed more than {MAX_LAYERS} layers deep, the limit.")
    for magic, decompress in DECOMPRESSORS.items():
        if head.startswith(magic):
            inner = io.BufferedReader(LimitedReader(decompress(stream), limit), CHUNK_BYTES)
            yield from _unwrap(name, inner, limit, layers + 1)
            while inner.read(CHUNK_BYTES):  # the checksum comes last, after a tar's end
                pass
            return
    if head.startswith(ZIP_MAGIC):
        yield from _unzip(name, _read(name, stream, limit), limit, layers)
    else:
        yield from _each_member(name, _tar_members(stream), limit, layers)


def _each_member(name: str, members: Members, limit: SizeLimit, layers: int) -> Found:
    for member, size, content in members:
        inside = f"{name}:{shortened(member)}"
        if content is None or not _promising(member):
            yield _not_data(inside)
            continue
        limit.check_file(inside, size)
        with reading(inside):
            yield from _unwrap(inside, content, limit, layers + 1)


def _tar_members(stream: IO[bytes]) -> Members:
    with tarfile.open(fileobj=stream, mode="r|", bufsize=CHUNK_BYTES) as archive:
        for member in archive:
            if not member.isdir():
                plain = member.isfile() and not member.issparse()  # links are never followed
                yield member.name, member.size, archive.extractfile(member) if plain else None


def _unzip(name: str, data: bytes, limit: SizeLimit, layers: int) -> Found:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if WORKBOOK_PARTS.intersection(archive.namelist()):
            limit.check_file(name, sum(part.file_size for part in archive.infolist()))
            check_extent(name, archive)
            yield from starmap(File, sheets_as_csv(name, data))
            return
        members = (
            (
                each.filename,
                each.file_size,
                io.BufferedReader(LimitedReader(archive.open(each), limit)),
            )
            for each in archive.infolist()
            if not each.is_dir()
        )
        yield from _each_member(name, members, limit, layers)
    except RatingsError:
        raise
    except (RuntimeError, ValueError):
        raise RatingsError(
            f"{name} is damaged, encrypted or compressed in an unusual way. Unzip it first."
        ) from None


def _read(name: str, stream: IO[bytes], limit: SizeLimit) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(MB):
        data.write(chunk)
        limit.check_file(name, data.tell())
    return data.getvalue()


def _hidden(part: str) -> bool:
    return (part.startswith((".", "~$")) and part != "..") or part == "__MACOSX"


def _promising(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return path.suffix in DATA_SUFFIXES and not any(map(_hidden, PurePosixPath(name).parts))


def _not_data(name: str) -> NotOursError:
    return NotOursError(f"{name} is not a data file.")
