"""The errors that callers are expected to show rather than debug."""

import errno
import os


class RatingsError(ValueError):
    """Something the user can fix. The message names the cause."""


class HomeBusy(RatingsError):
    """Another job is writing to this home."""


class MailError(RatingsError):
    """A failure in our own words: a server's text may repeat an address or a password."""


def is_disk_full(error: BaseException) -> bool:
    """By its text, as DuckDB and polars pass on nothing else of the system's error."""
    return any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT))
