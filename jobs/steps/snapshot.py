"""Fitting the models for a date, and storing a snapshot if its inputs or its numbers are new."""

from collections.abc import Sequence
from datetime import date

from ratings.models.estimates import Estimates, estimate
from ratings.models.plus_minus.tuning import DEFAULT_PENALTY
from ratings.publish.formats import counted
from ratings.resources import code_version
from ratings.warehouse import snapshots
from ratings.warehouse.connection import transaction, value
from ratings.warehouse.history import read_history
from ratings.warehouse.snapshots import SnapshotSpec
from ratings.warehouse.tunings import tuning_for

from ..runtime.home import Home
from ..runtime.job import Run
from ..runtime.progress import track
from ..runtime.settings import Settings
from .priors import priors_for
from .scorecard import keep_score
from .tuning import cross_validate


def take_snapshot(run: Run, home: Home, settings: Settings, day: date, kind: str) -> None:
    spec = spec_for(run, settings, day, kind)
    if spec is None:
        run.note(f"There is no finished regular-season game on or before {day} to rate.")
    elif added := add_snapshots(run, home, settings, [spec]):
        left_out = f" ({spec.games_left_out:,} left out)" if spec.games_left_out else ""
        run.note(
            f"Snapshot {added[0]}: {counted(spec.games, 'game')} of {spec.season} through "
            f"{spec.as_of}{left_out}, λ = {spec.penalty:,.0f}."
        )
    else:
        existing = max(snapshots.with_same_inputs(run.con, spec))
        run.note(f"Nothing new: snapshot {existing} has {spec.season} through {spec.as_of}.")


def spec_for(run: Run, settings: Settings, day: date, kind: str) -> SnapshotSpec | None:
    """Use the latest λ that saw no later game. With none, tune first if there are games enough."""
    if not (inputs := snapshots.inputs_for(run.con, day)):
        return None
    tuning = tuning_for(run.con, inputs.as_of) or cross_validate(run, settings, inputs.as_of)
    return SnapshotSpec(
        **vars(inputs),
        kind=kind,
        tuning_id=tuning.tuning_id if tuning else None,
        penalty=tuning.penalty if tuning else DEFAULT_PENALTY,
        settings=settings.model.model_dump_json(),
        seed=settings.model.seed,
        code_version=code_version(),
    )


def add_snapshots(
    run: Run, home: Home, settings: Settings, specs: Sequence[SnapshotSpec]
) -> list[int]:
    """Store those of one season's `specs` that are new; return their ids."""
    con, season, added = run.con, specs[0].season, []
    specs = [s for s in specs if s.code_version not in snapshots.with_same_inputs(con, s).values()]
    if not specs:
        return []
    history = read_history(con, [season]).regular_season(season)
    priors = priors_for(con, home, specs[0])
    current: tuple[int, Estimates] | None = None
    with transaction(con):
        for spec in track(specs, f"Rating {season}"):
            day, draws = spec.as_of, settings.model.draws
            estimates = estimate(history.until(day), priors, day, spec.penalty, draws, spec.seed)
            # Other code made these from the same inputs, and may have made the same numbers.
            candidates = snapshots.with_same_inputs(con, spec)
            if not any(snapshots.has_numbers(con, each, estimates) for each in candidates):
                added.append(snapshots.add_snapshot(con, spec, estimates, run.started_at))
                if added[-1] == value(con, "SELECT snapshot_id FROM current_snapshot"):
                    current = added[-1], estimates
        if current:
            snapshots.keep_draws(con, *current)
        if added:
            keep_score(con, season)
    return added
