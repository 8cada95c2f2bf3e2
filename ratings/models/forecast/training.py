"""Fitting the forecast's weights w and each side's scale s to the rest of past seasons.

A season is stopped at each of STOPS. With r = s × terms × (1, w) as the ratings then, minimise

    Σ stints  possessions × (adjusted points per 100 − X r)²
    + GAME_WEIGHT × Σ games (margin − shares of minutes × r)²
    + SHRINKAGE × Σ players possessions × (r − mean r)²
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import linalg, sparse

from ...errors import RatingsError
from ...history import History
from ..plus_minus.design import Floats
from ..plus_minus.equations import Sums
from ..plus_minus.threads import one_thread
from .adjusted_points import adjusted_design
from .coefficients import as_set
from .evidence import TERMS, Evidence
from .features import FEATURES
from .preseason import earlier_evidence

STOPS = (0.0, 0.1, 0.3, 0.6)  # shares of a season's games
FEWEST_GAMES = 200
GAME_WEIGHT = 100  # a game's margin counts for as much as its possessions
# It matters where lineups say little, as on what all centres are worth beside all guards.
SHRINKAGE = 0.15
ROUNDS = 200
DIGITS = 5


@dataclass(frozen=True)
class SeasonSums:
    """One season's normal equations, with a column for each side's part of each term."""

    season: str
    earlier_seasons: bool
    stints: Floats  # X'WX, with X'Wy as one more column
    games: Floats


@one_thread()
def train(history: History) -> pl.DataFrame:
    """A set of coefficients for each season of `history`, fitted to it and those before it."""
    return fit_sets([*season_sums(history, True), *season_sums(history, False)])


def season_sums(history: History, earlier_seasons: bool) -> Iterator[SeasonSums]:
    """From each season with games enough; without `earlier_seasons`, as if it were stored alone."""
    counts = history.games.filter(season_type="regular")["season"].value_counts().sort("season")
    for season in counts.filter(pl.col("count") >= FEWEST_GAMES)["season"]:
        preseason = earlier_evidence(history, season) if earlier_seasons else Evidence.none()
        if preseason.is_informed == earlier_seasons:
            played = history.regular_season(season)
            stints, games = np.sum(
                [_sums_at(preseason, played, season, at) for at in STOPS], axis=0
            )
            yield SeasonSums(season, earlier_seasons, stints, games)


def fit_sets(seasons: Sequence[SeasonSums], used: Collection[str] = FEATURES) -> pl.DataFrame:
    """A set for each season, from it and the earlier ones of its kind. Unused features weigh 0."""
    if not seasons:
        raise RatingsError(f"Fitting needs a season with at least {FEWEST_GAMES} games.")
    sets = []
    for last in seasons:
        kind = [one for one in seasons if one.earlier_seasons == last.earlier_seasons]
        fitted = _fit([one for one in kind if one.season <= last.season], used)
        sets.append(as_set(last.season, last.earlier_seasons, *fitted))
    return pl.concat(sets).with_columns(pl.col(pl.Float64).round_sig_figs(DIGITS))


def _sums_at(
    preseason: Evidence, played: History, season: str, share: float
) -> tuple[Floats, Floats]:
    day = played.games["game_date"].sort()[int(share * played.games.height)]
    seen, rest = played.where(pl.col("game_date") < day), played.where(pl.col("game_date") >= day)
    design = adjusted_design(rest)
    evidence = preseason if seen.stints.is_empty() else preseason.after(seen, season)[0]
    evidence = evidence.including(design.players)
    terms = evidence.prior(played.players, season) + evidence.adjustment
    offense, defense = terms[:, evidence.rows(design.players)]

    columns, equations = linalg.block_diag(offense, defense), Sums.of(design).equations()
    stints = columns.T @ np.column_stack([equations.gram @ columns, equations.moments])
    possessions = design.weights @ design.matrix[:, : len(offense)]
    spread = linalg.block_diag(*(_scatter(side, possessions) for side in (offense, defense)))
    stints[:, :-1] += SHRINKAGE * spread
    shares, margins = _minutes_and_margins(rest, design.players)
    rows = np.column_stack([shares @ offense, shares @ defense, margins])
    rows -= rows.mean(axis=0)  # home court
    return stints, GAME_WEIGHT * rows[:, :-1].T @ rows


def _scatter(terms: Floats, weights: Floats) -> Floats:
    deviations = terms - np.average(terms, axis=0, weights=weights)
    scatter: Floats = deviations.T @ (weights[:, None] * deviations)
    return scatter


def _minutes_and_margins(history: History, players: pl.Series) -> tuple[sparse.csr_array, Floats]:
    """Games × players: the share of the game that each played, negative for the away team."""
    games = history.games.select(
        "game_id", "home_team_id", margin=pl.col("home_points") - pl.col("away_points")
    )
    sign = pl.when(pl.col("team_id") == pl.col("home_team_id")).then(1).otherwise(-1)
    played = history.player_games.filter(pl.col("seconds") > 0)
    played = played.join(games.with_row_index(), on="game_id", maintain_order="left")
    shares = played.select(
        sign * 5 * pl.col("seconds") / pl.sum("seconds").over("game_id", "team_id")
    )
    places = played["index"].to_numpy(), players.search_sorted(played["player_id"]).to_numpy()
    matrix = sparse.csr_array((shares.to_series().to_numpy(), places), (games.height, len(players)))
    return matrix, games["margin"].to_numpy().astype(float)


def _fit(seasons: Sequence[SeasonSums], used: Collection[str]) -> tuple[Floats, Floats]:
    """Each side's scale and the weights. A forecast is their product, so solve for each in turn."""
    games = np.sum([one.games for one in seasons], axis=0)
    sums = games + np.sum([one.stints for one in seasons], axis=0)
    gram, moments = sums[:, :-1], sums[:, -1]
    free = 1 + np.flatnonzero(np.tile([name in used for name in FEATURES], 2))
    penalty = np.eye(len(free))  # holds at zero the weight of a feature that never varies
    scales, weights = np.ones(2), np.eye(TERMS)[0]
    for _ in range(ROUNDS):
        basis = np.kron(scales[:, None], np.eye(TERMS))
        left, right = basis[:, free].T @ gram, basis[:, free].T @ moments
        weights[free] = np.linalg.solve(left @ basis[:, free] + penalty, right - left @ basis[:, 0])
        basis = np.kron(np.eye(2), weights[:, None])
        scales = np.linalg.solve(basis.T @ gram @ basis, basis.T @ moments)
    # Final margins are narrower than adjusted points, so rescale by the slope on games alone.
    forecast = np.kron(scales, weights)
    narrowing = forecast @ games[:, -1] / (forecast @ games[:, :-1] @ forecast)
    return scales * narrowing, weights[1:]
