"""Putting a file or a link in place in one step, so that no reader or kill sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path at which to make a file or a link, which then takes the place of `target`."""
    partial = target.with_name(f".{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_file(target: Path, data: bytes) -> None:
    with replacing(target) as partial:
        partial.write_bytes(data)
        flush(partial)


def point_link(link: Path, target: Path) -> None:
    with replacing(link) as partial:
        partial.symlink_to(target.relative_to(link.parent), target.is_dir())


def flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
