"""The rest of the season: attempts, percentage and total makes, with predictive intervals.

Injuries, trades and changes of role follow no tidy distribution, so the intervals' ends are
quantiles learned from how such projections turned out in earlier seasons.
"""

import numpy as np
import polars as pl

from ..confidence import TAIL
from . import regression
from .normal import Floats
from .records import Records
from .regression import Bounds, Weights, combine

_ROUNDS = 2
# Few players take more shots of one kind a game, so no curve is trusted beyond it.
_HEAVIEST = 15

# Round weights, wide on purpose, from which a fit starts. Makes are on the scale of square roots.
PLAIN: dict[str, Weights] = {
    "attempts": {"per_game": 1.0, "presence": 0.5, "form_presence": 0.5},
    "percentage_low": {"error": -2.5},
    "percentage_high": {"error": 2.5},
    "makes_low": {"level": -2.0, "expected": 0.6, "opening": -0.5},
    "makes_high": {"level": 2.0, "expected": 1.2, "opening": 0.5, "time": 2.0},
}


def project(
    records: Records, stat: str, forecast: tuple[Floats, Floats], model: dict[str, Weights]
) -> pl.DataFrame:
    """A row for each record. Where no games are left, the intervals are null."""
    expectations = _expectations(records, stat, forecast, model["attempts"])
    percentage, makes = _percentage_terms(expectations), _makes_terms(expectations)
    estimate, error = expectations["estimate"].to_numpy(), percentage["error"].to_numpy()
    expected = expectations["expected"].to_numpy()
    low, high = (combine(makes, model[f"makes_{end}"]).clip(0) ** 2 for end in ("low", "high"))
    below, above = (combine(percentage, model[f"percentage_{end}"]) for end in ("low", "high"))
    made, games_left = pl.col(f"{stat}m"), pl.col("games_left")
    return expectations.select(
        "games_left",
        "rest_attempts",
        rest_percentage="estimate",
        # Far from its examples a fitted end could cross over, so each keeps its distance.
        rest_low=(estimate + np.minimum(below, -error)).clip(0, 1),
        rest_high=(estimate + np.maximum(above, error)).clip(0, 1),
        pace_made=made * (1 + games_left / pl.col("team_games")),
        total_made=made + expected,
        total_low=made + np.minimum(np.ceil(low), np.floor(expected)),
        total_high=made + np.maximum(np.floor(high), np.floor(expected) + 1),
    ).with_columns(pl.when(games_left > 0).then(pl.col("^.*_(low|high)$")))


def fit(examples: pl.DataFrame, stat: str, forecast: tuple[Floats, Floats]) -> dict[str, Weights]:
    """The weights for expected attempts and for each end of both intervals."""
    shots, made = (examples[f"rest_{stat}{count}"].to_numpy() for count in "am")
    games_left = examples["games_left"].to_numpy().astype(float)
    terms = _attempt_terms(examples, stat)
    model = {"attempts": regression.poisson(terms, shots, games_left, PLAIN["attempts"])}
    expectations = _expectations(examples, stat, forecast, model["attempts"])
    shot, estimate = shots > 0, forecast[0][shots > 0]
    targets: dict[str, tuple[pl.DataFrame, Floats, Bounds]] = {
        "makes": (_makes_terms(expectations), np.sqrt(made), (0.0, np.inf)),
        "percentage": (
            _percentage_terms(expectations).filter(shot),
            made[shot] / shots[shot] - estimate,
            (-estimate, 1 - estimate),
        ),
    }
    for name, (terms, target, bounds) in targets.items():
        ends = (f"{name}_low", f"{name}_high")
        fitted = _ends(terms, target, bounds, *(PLAIN[end] for end in ends))
        model.update(zip(ends, fitted, strict=True))
    return model


def _ends(
    terms: pl.DataFrame, target: Floats, bounds: Bounds, low: Weights, high: Weights
) -> tuple[Weights, Weights]:
    """Both ends of a 95% interval.

    Nobody can fall below an end of no makes or rise above one of 100%, so there the other end
    takes both tails. Otherwise the intervals would be wider than they claim.
    """
    for _ in range(_ROUNDS):
        stuck = combine(terms, high) >= bounds[1]
        low = regression.quantile(terms, target, TAIL * (1 + stuck), bounds, low)
        stuck = combine(terms, low) <= bounds[0]
        high = regression.quantile(terms, target, 1 - TAIL * (1 + stuck), bounds, high)
    return low, high


def _per_game(stat: str) -> pl.Expr:
    """Attempts in a game that he plays. Earlier seasons matter only for the first few."""
    past = 3 / (pl.col("past_games") + 10)
    attempts = pl.col(f"{stat}a") + past * pl.col(f"past_{stat}a") + 0.25
    return attempts / (pl.col("games") + past * pl.col("past_games") + 0.5)


_PRESENCE = ((pl.col("games") + 1) / (pl.col("team_games") + 1)).clip(0, 1)
_FORM_PRESENCE = ((pl.col("form_games") + 0.3) / (pl.col("form_team_games") + 0.3)).clip(0, 1)
# As a share of a starter's 36.
_MINUTES = ((pl.col("form_minutes") + 1) / (pl.col("form_games") + 0.1) / 36).clip(0.05, 1)


def _attempt_terms(records: Records, stat: str) -> pl.DataFrame:
    per_game = _per_game(stat)
    form = (pl.col(f"form_{stat}a") + 2 * per_game) / (pl.col("form_games") + 2)
    terms = {
        "level": pl.lit(1.0),
        "per_game": per_game.log(),
        "heavy": per_game.clip(0, _HEAVIEST).log1p() ** 2,
        "form": (form / per_game).log(),
        "minutes": _MINUTES.log(),
        "presence": _PRESENCE.log(),
        "form_presence": _FORM_PRESENCE.log(),
        "weeks_out": (pl.col("days_out") / 7).log1p(),
    }
    early = {f"{name}_early": term * pl.col("season_left") for name, term in terms.items()}
    return records.select(**terms, **early, ageing="ageing")


def _expectations(
    records: Records, stat: str, forecast: tuple[Floats, Floats], weights: Weights
) -> pl.DataFrame:
    rate = np.exp(combine(_attempt_terms(records, stat), weights))
    estimate, variance = forecast
    return records.with_columns(
        estimate=estimate, variance=variance, rest_attempts=pl.col("games_left") * rate
    ).with_columns(
        expected=pl.col("rest_attempts") * pl.col("estimate"),
        if_present=pl.col("games_left") * _per_game(stat) * pl.col("estimate"),
    )


def _percentage_terms(expectations: pl.DataFrame) -> pl.DataFrame:
    estimate = pl.col("estimate")
    luck = estimate * (1 - estimate) / (pl.col("rest_attempts") + 1)
    error = (luck + pl.col("variance")).sqrt()
    return expectations.select(
        error=error,
        few_attempts=error**2,
        lopsided=error * (estimate - 0.5),
        bench=error * (1 - _MINUTES),
        absent=error * (1 - _FORM_PRESENCE),
        early=error * pl.col("season_left"),
        opening=error / pl.col("team_games").sqrt(),
        talent=pl.col("variance").sqrt(),
    )


def _makes_terms(expectations: pl.DataFrame) -> pl.DataFrame:
    expected, left = pl.col("expected").sqrt(), pl.col("season_left")
    return expectations.select(
        level=pl.lit(1.0),
        expected=expected,
        small=expected.sqrt(),
        if_present=pl.col("if_present").sqrt(),
        bench=expected * (1 - _MINUTES),
        absent=expected * (1 - _FORM_PRESENCE),
        early=expected * left,
        opening=expected / pl.col("team_games").sqrt(),
        opening_small=expected.sqrt() / pl.col("team_games").sqrt(),
        time=left.sqrt(),
        bench_time=left.sqrt() * (1 - _MINUTES),
    )
