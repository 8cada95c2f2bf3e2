import numpy as np
import pytest

from ratings.models.plus_minus import bootstrap
from ratings.models.plus_minus.bootstrap import draw_effects, resample_counts
from ratings.models.plus_minus.design import offense_defense, signed
from ratings.models.plus_minus.resampling import resampled_ridges
from ratings.models.plus_minus.ridge import fit_ridge
from tests.support.stints import simulate_stints

STINTS, _ = simulate_stints(games=150)


@pytest.mark.parametrize("form", [signed, offense_defense])
@pytest.mark.parametrize("weighted", [True, False])
def test_resampled_ridges_are_refits_on_resampled_stints(form, weighted):
    draws = resampled_ridges(fit_ridge(form(STINTS, weighted), 200), count=3, seed=5)
    [rng] = np.random.default_rng(5).spawn(1)
    for drawn in draws.T:
        resample = STINTS[rng.integers(STINTS.height, size=STINTS.height)]
        np.testing.assert_allclose(
            drawn, fit_ridge(form(resample, weighted), 200).effects, atol=0.01
        )


def test_one_newton_step_has_the_spread_of_exact_refits_by_game():
    design = signed(STINTS)
    counts = resample_counts(design.game_count, 300, np.random.default_rng(0))
    exact = [fit_ridge(design.scaled(column[design.games]), 3000).effects for column in counts.T]
    stepped = draw_effects(fit_ridge(design, 3000), 0.0, 2000, seed=0)
    assert np.mean(stepped.std(axis=1) / np.std(exact, axis=0)) == pytest.approx(1, abs=0.04)


def test_bundling_games_keeps_the_spread(monkeypatch):
    fit = fit_ridge(offense_defense(STINTS), 3000)
    whole = draw_effects(fit, 0.0, 1000, seed=0).std(axis=1).mean()
    monkeypatch.setattr(bootstrap, "MOST_BUNDLES", 60)
    assert draw_effects(fit, 0.0, 1000, seed=0).std(axis=1).mean() == pytest.approx(whole, rel=0.05)


def test_draws_under_a_prior_for_each_player_are_the_normal_posterior():
    design = signed(STINTS)
    rng = np.random.default_rng(0)
    spread, prior = rng.uniform(1, 5, 54), rng.normal(0, 3, 54)
    noise = np.mean(fit_ridge(design, 1000).residuals ** 2 / design.weights)
    fit = fit_ridge(design, noise / spread**2, prior)
    draws = draw_effects(fit, spread, 4000, seed=0)

    x = np.column_stack([design.matrix.toarray(), design.controls])
    precision = np.append(spread**-2, 0)
    covariance = np.linalg.inv(x.T * design.weights @ x / noise + np.diag(precision))
    mean = covariance @ (x.T @ design.totals / noise + precision * np.append(prior, 0))
    np.testing.assert_allclose(fit.effects, mean[:-1], atol=1e-9)
    np.testing.assert_allclose(draws.std(axis=1), covariance.diagonal()[:-1] ** 0.5, rtol=0.12)
