"""Cross-validating λ on the latest games, and storing it."""

from datetime import date

from ratings.models.penalty import MIN_GAMES
from ratings.warehouse.connection import transaction
from ratings.warehouse.tunings import StoredTuning, Window, add_tuning, tuning_for, window_for

from ..runtime.job import Run
from ..runtime.settings import Settings


def cross_validate(run: Run, settings: Settings, day: date) -> StoredTuning | None:
    """The tuning on the games up to `day`, made now unless it is stored. None with too few."""
    window = window_for(run.con, day)
    if window is None or len(window.game_ids) < MIN_GAMES:
        return None
    stored = tuning_for(run.con, day)
    if stored and (stored.input_digest, stored.seed) == (window.digest, settings.model.seed):
        run.note(f"No new games since the last cross-validation: λ stays {stored.penalty:,.0f}.")
        return stored
    _tune(run, window, settings.model.seed)
    return tuning_for(run.con, day)


def _tune(run: Run, window: Window, seed: int) -> None:
    from ratings.models.plus_minus.tuning import tune
    from ratings.warehouse.history import read_history

    stints = read_history(run.con, window.seasons).stints
    tuning = tune(stints.filter(stints["game_id"].is_in(window.game_ids)), seed)
    with transaction(run.con):
        add_tuning(run.con, window, tuning, seed, run.started_at)
    run.note(
        f"Cross-validated {len(window.game_ids):,} games through {window.as_of}: "
        f"λ = {tuning.penalty:,.0f}."
    )
