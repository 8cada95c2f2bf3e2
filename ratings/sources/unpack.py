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
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..errors import RatingsError

MB = 2**20
# The largest public file, a season of flat liveData actions, is about 250 MB unpacked.
MAX_FILE_BYTES = 1024 * MB
# Thirty seasons of liveData are 20 GB in 80,000 files.
MAX_ARCHIVE_BYTES = 32 * 1024 * MB
MAX_FILES = 200_000
# Real files shrink up to 50-fold. Small ones are exempt, as they cost nothing to unpack.
MAX_EXPANSION = 200
EXEMPT_BYTES = 16 * MB
MAX_LAYERS = 4  # a .json.gz in a .tar.xz has three
MAX_FOLDER_DEPTH = 32

# By a file's first bytes.
DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh9": bz2.open,
}
ZIP_MAGIC, TAR_MAGIC, TAR_MAGIC_AT = b"PK\x03\x04", b"ustar", 257
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers"}
# In a folder or archive, only files with these endings, or none, are opened.
DATA_SUFFIXES = {
    *("", ".csv", ".tsv", ".tab", ".txt", ".json", ".parquet", ".pq"),
    *(".gz", ".xz", ".bz2", ".zip", ".tar", ".tgz", ".txz", ".tbz2"),
}
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


class NotOursError(RatingsError):
    """A sound file of a kind that is not read: an error if named, passed over if only found."""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    named: bool  # given by the user, rather than found in a folder or archive


@dataclass
class Allowance:
    """How many more bytes one file on disk may unpack to."""

    name: str
    left: int

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise RatingsError(
                f"{self.name} unpacks to more than {MAX_EXPANSION} times its size or "
                f"{MAX_ARCHIVE_BYTES // MB:,} MB, which is the limit."
            )


def unpack(path: Path) -> Iterator[File | NotOursError]:
    """Every file at `path`, in name order, or the reason for not opening it."""
    with reading(str(path)):
        found = _walk(path, set(), 0) if path.is_dir() else _open(path, named=True)
        for count, file in enumerate(found, 1):
            if count > MAX_FILES:
                raise RatingsError(f"{path} holds more than {MAX_FILES:,} files, the limit.")
            yield file


def read_file(path: Path) -> File:
    """The one file at `path`, unpacked if need be."""
    if path.is_dir():
        raise RatingsError(f"{path} is a folder. Name one file.")
    files = (file for file in unpack(path) if isinstance(file, File))
    first = next(files, None)
    if first is None or next(files, None):
        raise RatingsError(f"{path} is an archive that does not hold exactly one table.")
    return first


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise RatingsError(f"{name} does not exist.") from None
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise RatingsError(f"{name} cannot be read: {cause}.") from None


def _walk(folder: Path, seen: set[Path], depth: int) -> Iterator[File | NotOursError]:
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
            yield from _open(path, named=False)
        else:
            yield _stranger(str(path))


def _open(path: Path, named: bool) -> Iterator[File | NotOursError]:
    if path.suffix.lower() in WORKBOOKS:
        raise _stranger(str(path))
    with reading(str(path)), path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size or MAX_FILE_BYTES  # a pipe has no size
        allowed = min(max(size * MAX_EXPANSION, EXEMPT_BYTES), MAX_ARCHIVE_BYTES)
        if size > MAX_FILE_BYTES and not _packed(stream.peek(tarfile.BLOCKSIZE)):
            raise _too_large(str(path))
        yield from _unwrap(str(path), stream, named, Allowance(str(path), allowed), 0)


def _packed(head: bytes) -> bool:
    return head.startswith((*DECOMPRESSORS, ZIP_MAGIC)) or head.startswith(TAR_MAGIC, TAR_MAGIC_AT)


def _unwrap(
    name: str, stream: Any, named: bool, allowance: Allowance, layers: int
) -> Iterator[File | NotOursError]:
    head = stream.peek(tarfile.BLOCKSIZE)
    if not _packed(head):
        yield File(name, _read(name, stream, allowance), named)
        return
    if layers == MAX_LAYERS:
        raise RatingsError(f"{name} is packed more than {MAX_LAYERS} layers deep, the limit.")
    for magic, decompress in DECOMPRESSORS.items():
        if head.startswith(magic):
            inner = io.BufferedReader(decompress(stream), MB)
            yield from _unwrap(name, inner, named, allowance, layers + 1)
            while chunk := inner.read(MB):  # the checksum comes last, after a tar's end
                allowance.spend(len(chunk))
            return
    members = _zip_members if head.startswith(ZIP_MAGIC) else _tar_members
    for member, size, content in members(name, stream, allowance):
        inside = f"{name}:{member}"
        if size > MAX_FILE_BYTES:
            raise _too_large(inside)
        if content is None or not _promising(member):
            allowance.spend(size)
            yield _stranger(inside)
        else:
            with reading(inside):
                yield from _unwrap(inside, content, False, allowance, layers + 1)


Members = Iterator[tuple[str, int, IO[bytes] | None]]


def _tar_members(name: str, stream: IO[bytes], allowance: Allowance) -> Members:
    with tarfile.open(fileobj=stream, mode="r|", bufsize=64 * 1024) as archive:
        for member in archive:
            allowance.spend(tarfile.BLOCKSIZE)
            if not member.isdir():
                content = archive.extractfile(member) if member.isfile() else None
                yield member.name, member.size, content


def _zip_members(name: str, stream: IO[bytes], allowance: Allowance) -> Members:
    with zipfile.ZipFile(io.BytesIO(_read(name, stream, allowance))) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise _workbook(name)
        for member in archive.infolist():
            if member.is_dir():
                continue
            try:
                content = archive.open(member)
            except RuntimeError:
                raise RatingsError(
                    f"{name} is encrypted or compressed in an unusual way. Unzip it first."
                ) from None
            yield member.filename, member.file_size, content


def _read(name: str, stream: IO[bytes], allowance: Allowance) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(MB):
        allowance.spend(data.write(chunk))
        if data.tell() > MAX_FILE_BYTES:
            raise _too_large(name)
    return data.getvalue()


def _hidden(part: str) -> bool:
    return (part.startswith((".", "~$")) and part != "..") or part == "__MACOSX"


def _promising(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return path.suffix in DATA_SUFFIXES and not any(map(_hidden, PurePosixPath(name).parts))


def _stranger(name: str) -> NotOursError:
    if Path(name).suffix.lower() in WORKBOOKS:
        return _workbook(name)
    return NotOursError(f"{name} is not a data file.")


def _workbook(name: str) -> NotOursError:
    return NotOursError(
        f"{name} is a spreadsheet workbook, which is not supported. Save it as CSV UTF-8."
    )


def _too_large(name: str) -> RatingsError:
    return RatingsError(
        f"{name} is too large: the limit is {MAX_FILE_BYTES // MB:,} MB a file, unpacked. "
        "Split it by season."
    )
