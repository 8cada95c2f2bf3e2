import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from ratings.errors import RatingsError
from ratings.models.plus_minus.design import offense_defense, signed
from ratings.models.plus_minus.elastic_net import tune_elastic_net
from ratings.models.plus_minus.equations import Sums
from ratings.models.plus_minus.playing_time import with_slopes
from ratings.models.plus_minus.rapm import tune
from ratings.models.plus_minus.ridge import fit_ridge, ridge_path
from ratings.models.plus_minus.tuning import cross_validate, fold_rows
from tests.support.stints import simulate_stints

STINTS, _ = simulate_stints(games=120, spread=5)


@pytest.mark.parametrize("stints", [STINTS, STINTS.head(3)], ids=["season", "three stints"])
def test_the_path_equals_separate_fits(stints):
    design, penalties = offense_defense(stints), np.array([1.0, 300, 1e6])
    path = ridge_path(Sums.of(design).equations(), penalties)
    for effects, penalty in zip(path.T, penalties, strict=True):
        np.testing.assert_allclose(effects, fit_ridge(design, penalty).effects, atol=1e-3)


def test_the_curve_is_the_error_of_refits_on_the_other_folds():
    design = with_slopes(offense_defense(STINTS))
    tuning = tune(STINTS, seed=4)
    squares = 0
    for rows in fold_rows(design, 10, seed=4):
        held, rest = design.take(rows), design.take(np.setdiff1d(range(len(design.games)), rows))
        assert not set(held.games) & set(rest.games)
        fit = fit_ridge(rest, tuning.penalty)
        fitted = held.matrix @ fit.effects + held.controls @ fit.equations.terms(fit.effects)
        squares += held.weights @ (held.totals / held.weights - fitted) ** 2
    assert tuning.curve["error"].min() == pytest.approx(squares / design.weights.sum(), rel=1e-9)
    assert (tuning.folds, tuning.curve.height) == (10, 100)
    assert (tuning.curve["standard_error"] > 0).all()


def test_the_best_penalty_is_near_noise_over_talent():
    assert 0.5 < tune(STINTS, seed=0).penalty / (9_900 / 5**2) < 2


def test_row_order_changes_nothing():
    assert_frame_equal(tune(STINTS, 0).curve, tune(STINTS.reverse(), 0).curve, check_exact=True)


@pytest.mark.parametrize("mix", [0, 0.5, 1])
def test_the_grid_widens_until_the_best_is_inside(mix):
    stints, _ = simulate_stints(games=150, teams=4, spread=25)
    tuning = tune_any(signed(stints, weighted=False), mix)
    assert tuning.curve.height > 100
    assert tuning.curve["penalty"].is_sorted()
    assert not tuning.at_edge


@pytest.mark.parametrize("mix", [0, 1])
def test_a_league_with_nothing_to_find_says_that_it_ran_off_the_grid(mix):
    level = STINTS.with_columns(home_points=0, away_points=0)
    tuning = tune_any(signed(level), mix)
    assert tuning.at_edge
    assert tuning.penalty == tuning.curve["penalty"].max()


def test_few_games_make_fewer_folds_and_one_game_none():
    assert tune(STINTS.filter(pl.col("game_id") <= "0022400003"), 0).folds == 3
    with pytest.raises(RatingsError, match="at least two games"):
        tune(STINTS.head(14), 0)


def tune_any(design, mix):
    return tune_elastic_net(design, 0, 10, mix) if mix else cross_validate(design, 0)
