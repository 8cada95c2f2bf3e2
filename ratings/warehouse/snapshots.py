"""Adding a snapshot. Nothing here changes or removes an earlier one's ratings."""

from datetime import datetime

import polars as pl

from ..models.estimates import Estimates
from ..resources import sql
from .connection import Connection, value
from .frames import append
from .recipes import SnapshotSpec

# Far finer than the uncertainty, and rounded numbers take a third of the space.
DECIMALS = 6
DRAW_DECIMALS = 2


def add_snapshot(
    con: Connection, recipe: SnapshotSpec, made: Estimates, created_at: datetime
) -> int:
    """Store a snapshot and return its id. Call it inside a transaction."""
    inputs = recipe.inputs
    snapshot_id: int = value(
        con,
        sql("derived/snapshots"),
        as_of=inputs.as_of,
        season=inputs.season,
        kind=recipe.kind,
        created_at=created_at,
        games=inputs.games,
        games_left_out=inputs.games_left_out,
        qualifying_minutes=made.ratings["rapm"].qualifying_minutes,
        inputs_lacked=made.missing_inputs,
        input_digest=inputs.digest,
        settings=recipe.settings,
        penalty=recipe.penalty,
        tuning_id=recipe.tuning_id,
        seed=recipe.seed,
        code_version=recipe.code_version,
    )
    con.execute(sql("derived/snapshot_games"), {"snapshot_id": snapshot_id})
    ratings = [
        rated.table.with_columns(model=pl.lit(model)) for model, rated in made.ratings.items()
    ]
    for table, frame in {
        "rating_history": pl.concat(ratings, how="diagonal_relaxed"),
        "shooting_history": made.shooting.estimates,
        "projection_history": made.shooting.projections,
    }.items():
        append(con, table, _rounded(frame).with_columns(snapshot_id=snapshot_id))
    append(con, "shooting_priors", made.shooting.priors.with_columns(snapshot_id=snapshot_id))
    return snapshot_id


def is_current(con: Connection, snapshot_id: int) -> bool:
    return bool(value(con, "SELECT snapshot_id FROM current_snapshot") == snapshot_id)


def keep_draws(con: Connection, snapshot_id: int, made: Estimates) -> None:
    """Store the current snapshot's draws in place of the last one's."""
    con.execute("TRUNCATE rating_draws")
    for model, rated in made.ratings.items():
        draws = rated.table.select(
            "player_id",
            snapshot_id=snapshot_id,
            model=pl.lit(model),
            net=pl.Series(rated.draws.round(DRAW_DECIMALS)),
        )
        append(con, "rating_draws", draws)


def _rounded(frame: pl.DataFrame) -> pl.DataFrame:
    frame = frame.with_columns(pl.selectors.float().cast(pl.Float64).round(DECIMALS))
    if "net" not in frame.columns:
        return frame
    # The parts must still add up.
    return frame.with_columns(
        defense=(pl.col("net") - pl.col("offense")).round(DECIMALS),
        from_court=(pl.col("net") - pl.col("from_prior")).round(DECIMALS),
    )
