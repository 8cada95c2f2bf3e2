"""The feed's replies on disk, byte for byte, compressed with gzip.

A reply waits in `incoming` until the warehouse has taken it, and only then replaces the one in
`kept`. So a kill loses nothing, and a reply that cannot be read never displaces one that can.
"""

import gzip
import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ..unpack import read_file

COMPRESSION = 3  # higher levels are much slower for little gain


@dataclass(frozen=True)
class Replies:
    incoming: Path
    kept: Path

    def receive(self, name: str, data: bytes) -> None:
        self.incoming.mkdir(parents=True, exist_ok=True)
        partial = self.incoming / ".partial"
        with partial.open("wb") as file:
            file.write(gzip.compress(data, COMPRESSION, mtime=0))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(_packed(self.incoming, name))

    def waiting(self) -> dict[str, datetime]:
        """The names of the replies that are not loaded yet, and when each came."""
        return {
            path.stem: datetime.fromtimestamp(path.stat().st_mtime, UTC)
            for path in sorted(self.incoming.glob("*.json.gz"))
        }

    def read_waiting(self, name: str) -> bytes:
        return read_file(_packed(self.incoming, name)).data

    def read_kept(self, name: str) -> bytes:
        return read_file(_packed(self.kept, name)).data

    def keep(self, name: str) -> None:
        self.kept.mkdir(parents=True, exist_ok=True)
        _packed(self.incoming, name).replace(_packed(self.kept, name))

    def discard(self, name: str) -> None:
        _packed(self.incoming, name).unlink()


def _packed(folder: Path, name: str) -> Path:
    return folder / f"{name}.gz"
