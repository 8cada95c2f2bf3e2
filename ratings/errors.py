"""The one error that callers are expected to show rather than debug."""


class RatingsError(ValueError):
    """Something the user can fix. The message names the cause."""
