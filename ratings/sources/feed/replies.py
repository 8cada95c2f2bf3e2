"""The feed's replies on disk, byte for byte, compressed with gzip.

A reply waits in `incoming` until the warehouse has taken it, and only then replaces the one in
`kept`. So a kill loses nothing, and a reply that cannot be read never displaces one that can.
"""

import gzip
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ...atomic import write_file
from ..unpack import read_files

COMPRESSION = 3  # higher levels are much slower for little gain


@dataclass(frozen=True)
class Replies:
    incoming: Path
    kept: Path

    def receive(self, name: str, data: bytes) -> None:
        self.incoming.mkdir(parents=True, exist_ok=True)
        write_file(_packed(self.incoming, name), gzip.compress(data, COMPRESSION, mtime=0))

    def waiting(self) -> dict[str, datetime]:
        """The names of the replies that are not loaded yet, and when each came."""
        return {
            path.stem: datetime.fromtimestamp(path.stat().st_mtime, UTC)
            for path in sorted(self.incoming.glob("*.json.gz"))
        }

    def kept_names(self) -> list[str]:
        return sorted(path.stem for path in self.kept.glob("*.json.gz"))

    def read_waiting(self, name: str) -> bytes:
        return read_files(_packed(self.incoming, name))[0].data

    def read_kept(self, name: str) -> bytes:
        return read_files(_packed(self.kept, name))[0].data

    def keep(self, name: str) -> None:
        self.kept.mkdir(parents=True, exist_ok=True)
        _packed(self.incoming, name).replace(_packed(self.kept, name))

    def discard(self, name: str) -> None:
        _packed(self.incoming, name).unlink()


def _packed(folder: Path, name: str) -> Path:
    return folder / f"{name}.gz"
