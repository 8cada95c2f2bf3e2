"""A rotating log file that never gets in a job's way."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

MAX_BYTES, OLD_FILES = 2_000_000, 3


class LogFile(RotatingFileHandler):
    """On a full disk its lines are dropped. They go to standard error as well."""

    def __init__(self, path: Path, job: str) -> None:
        super().__init__(path, "a", MAX_BYTES, OLD_FILES, "utf-8", True, "backslashreplace")
        self.setFormatter(logging.Formatter(f"%(asctime)s {job} %(levelname)s %(message)s"))

    def handleError(self, record: logging.LogRecord) -> None:
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)

    def close(self) -> None:
        with suppress(OSError):
            super().close()
