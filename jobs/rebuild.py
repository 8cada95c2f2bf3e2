"""The rebuild job: read the feed's kept replies again, and derive every game again."""

from ratings.publish.formats import counted
from ratings.sources.documents import read_readable
from ratings.sources.feed.paths import SCHEDULE
from ratings.sources.feed.replies import Replies
from ratings.warehouse.connection import transaction
from ratings.warehouse.load import load

from .runtime.home import Home
from .runtime.job import Run, job
from .runtime.progress import track
from .steps.download import FILES_PER_LOAD, superseded_names
from .steps.rebuild import rebuild_games


def rebuild(home: Home) -> Run:
    replies = Replies(home.incoming, home.replies)
    with job(home, "rebuild") as run:
        superseded = superseded_names(run.con)
        names = sorted(set(replies.kept_names()) - superseded - {SCHEDULE.name})
        broken: dict[str, str] = {}
        for start in track(range(0, len(names), FILES_PER_LOAD), "Reading kept replies"):
            batches = read_readable(
                names[start : start + FILES_PER_LOAD], replies.read_kept, broken
            )
            with transaction(run.con):
                for batch in batches:
                    load(run.con, batch)
        if names or superseded:
            skipped = f", and skipped {len(superseded):,} that imports may have replaced" * bool(
                superseded
            )
            run.note(f"Read {counted(len(names), 'kept file')} of the feed again{skipped}.")
        if broken:
            run.incomplete(
                f"Cannot read {counted(len(broken), 'kept file')}, such as {min(broken)}."
            )
        rebuild_games(run, home, everything=True)
    return run
