"""Against R: glmnet 4.1 and `lm`, as recorded by glmnet/expected.R."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ratings

FOLDER = Path(__file__).parent / "glmnet"
CASES = pl.read_csv(FOLDER / "expected.csv").to_dicts()


@pytest.fixture(scope="module")
def stints():
    return ratings.read_stints(FOLDER / "stints.csv")


@pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c['model']}-{c['form']}-{c['weighted']}")
def test_agrees_with_r(stints, case):
    options = {
        "apm": {},
        "elastic-net": {"penalty": case["penalty"], "mix": 0.7},
    }.get(case["model"], {"penalty": case["penalty"]})
    fit = ratings.fit(
        stints,
        case["model"],
        form=case["form"],
        weighted=case["weighted"],
        prior="zero",
        intervals="none",
        **options,
    )
    columns = ["net"] if case["form"] == "signed" else ["offense", "defense"]
    effects = fit.table.sort("player_id")[columns].to_numpy().T.ravel()
    expected = np.array(case["effects"].split(), dtype=float)
    assert np.count_nonzero(expected) > 10
    np.testing.assert_allclose(effects, expected, rtol=0, atol=1e-6)
    assert fit.home_advantage == pytest.approx(case["home_advantage"], abs=1e-6)
