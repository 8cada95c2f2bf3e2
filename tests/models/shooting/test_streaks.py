from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from scipy import stats

from ratings.models.shooting import streaks
from ratings.models.shooting.season import prepare, rate
from tests.support.shooting import history_of, season_lines

LINES = season_lines("2024-25")
DAY = LINES["game_date"].max()
PLAYER = LINES.group_by("player_id").agg(pl.sum("fg3a")).sort("fg3a", "player_id")["player_id"][-1]


def his_threes(lines):
    history = history_of(lines)
    estimates = rate(history, prepare(history, "2024-25"), DAY).estimates
    return {r["span"]: r for r in estimates.filter(player_id=PLAYER, stat="fg3").to_dicts()}


def test_a_hot_month_is_a_surprise_and_changes_nothing_that_was_expected():
    hot = (pl.col("player_id") == PLAYER) & (pl.col("game_date") > DAY - timedelta(30))
    usual = his_threes(LINES)
    spans = his_threes(LINES.with_columns(fg3m=pl.when(hot).then("fg3a").otherwise("fg3m")))
    month = spans["last_30_days"]
    assert month["expected"] == pytest.approx(usual["last_30_days"]["expected"], abs=0.004)
    assert month["surprise"] > 4
    assert 0 < month["estimate"] - spans["forecast"]["estimate"] < 0.03


def test_a_streak_fades_while_he_is_out():
    ability = np.full(3, 0.8), np.full(3, 0.001)
    estimate, _ = streaks.form(
        "ft", np.full(3, 100), np.full(3, 100), np.array([0, 14, 49]), ability
    )
    assert estimate - 0.8 == pytest.approx(20 / 600 * np.array([1, 0.5, 0.5**3.5]))


@pytest.mark.parametrize("attempts", [3, 20, 150])
def test_luck_alone_is_beyond_two_no_more_than_one_time_in_twenty(attempts):
    rng, count = np.random.default_rng(0), 20_000
    made = rng.binomial(attempts, rng.normal(0.8, 0.03, count))
    scores = streaks.surprise(made, np.full(count, attempts), (np.full(count, 0.8), 0.03**2))
    assert 0.005 < np.mean(abs(scores) > stats.norm.isf(0.025)) < 0.06
