"""The errors that callers are expected to show rather than debug."""


class RatingsError(ValueError):
    """Something the user can fix. The message names the cause."""


class HomeBusy(RatingsError):
    """Another job is writing to this home."""


class MailError(RatingsError):
    """A failure in our own words: a server's text may repeat an address or a password."""
