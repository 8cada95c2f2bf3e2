"""Where everything lives inside a home folder."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Home:
    root: Path

    @property
    def settings(self) -> Path:
        return self.root / "ratings.toml"

    @property
    def starters(self) -> Path:
        return self.root / "starters.csv"

    @property
    def database(self) -> Path:
        return self.root / "ratings.duckdb"

    @property
    def site(self) -> Path:
        return self.root / "site"

    @property
    def site_versions(self) -> Path:
        return self.root / ".sites"

    @property
    def outbox(self) -> Path:
        return self.root / "outbox"

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def warehouse(self) -> Path:
        return self.private / "warehouse.duckdb"

    @property
    def replies(self) -> Path:
        return self.private / "replies"

    @property
    def backups(self) -> Path:
        return self.private / "backups"

    @property
    def cache(self) -> Path:
        return self.private / "cache"

    @property
    def log(self) -> Path:
        return self.private / "ratings.log"
