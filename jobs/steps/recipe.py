"""Deciding what a date's snapshot is made from, λ included."""

from ratings.models.penalty import DEFAULT_PENALTY
from ratings.resources import code_version
from ratings.warehouse.recipes import Inputs, SnapshotSpec
from ratings.warehouse.tunings import tuning_for

from ..runtime.job import Run
from ..runtime.settings import Settings
from .tuning import cross_validate


def recipe_for(run: Run, settings: Settings, inputs: Inputs, kind: str) -> SnapshotSpec:
    """Use the latest λ that saw no later game. With none, tune first if there are games enough."""
    tuning = tuning_for(run.con, inputs.as_of) or cross_validate(run, settings, inputs.as_of)
    return SnapshotSpec(
        inputs=inputs,
        kind=kind,
        tuning_id=tuning.tuning_id if tuning else None,
        penalty=tuning.penalty if tuning else DEFAULT_PENALTY,
        settings=settings.model.model_dump_json(),
        seed=settings.model.seed,
        code_version=code_version(),
    )
