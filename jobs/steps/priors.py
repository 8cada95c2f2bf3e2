"""Keeping each season's priors on disk, so that a night never reads earlier seasons."""

import shutil
from dataclasses import fields
from pathlib import Path
from typing import get_type_hints

import polars as pl

from ratings.league import seasons_before
from ratings.models.estimates import SEASONS_USED, Priors, prepare
from ratings.warehouse.connection import Connection
from ratings.warehouse.history import read_history
from ratings.warehouse.recipes import SnapshotSpec

from ..runtime.home import Home


def priors_for(con: Connection, home: Home, recipe: SnapshotSpec) -> Priors:
    season = recipe.inputs.season
    folder = home.cache / season / f"{recipe.inputs.earlier_digest}-{recipe.code_version}"
    try:
        return _read(folder)
    except (OSError, pl.exceptions.PolarsError):  # absent, outdated or cut short by a kill
        priors = prepare(read_history(con, seasons_before(season, SEASONS_USED)), season)
    shutil.rmtree(folder.parent, ignore_errors=True)
    folder.mkdir(parents=True)
    for model, frames in vars(priors).items():
        for name, frame in vars(frames).items():
            frame.write_parquet(folder / f"{model}.{name}.parquet")
    return priors


def _read(folder: Path) -> Priors:
    return Priors(
        **{
            model: kind(
                *(
                    pl.read_parquet(folder / f"{model}.{f.name}.parquet", glob=False)
                    for f in fields(kind)
                )
            )
            for model, kind in get_type_hints(Priors).items()
        }
    )
