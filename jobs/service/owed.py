"""Which readers are owed the current snapshot's report."""

from ratings.publish.report.snapshot_key import current_inputs, current_key, stored_keys
from ratings.warehouse.connection import Connection

from ..runtime.settings import Reader
from .mail_log import MailLog, reader_key


def owed_readers(con: Connection, mail_log: MailLog, readers: list[Reader]) -> dict[int, Reader]:
    """By place in the list. An address listed twice gets one report."""
    if not (key := current_key(con)):
        return {}
    stored, inputs = stored_keys(con), current_inputs(con)

    def is_owed(address: str) -> bool:
        last = mail_log.last_report(address, confirmed=False)
        # If a correction has withdrawn the last report, even an earlier snapshot is news.
        if last is None or last in stored:
            return last != key
        # A restore has lost the last report's snapshot. Neither going back nor remaking it is news.
        went_back = key.created_at <= last.created_at and key.as_of <= last.as_of
        return not (went_back or mail_log.has_had_like(address, key.as_of, inputs))

    first_places: dict[str, tuple[int, Reader]] = {}
    for place, reader in enumerate(readers, start=1):
        if is_owed(reader.address):
            first_places.setdefault(reader_key(reader.address), (place, reader))
    return dict(first_places.values())
