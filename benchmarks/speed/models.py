"""Cross-validation and bootstraps on 2024-25, beside glmnet and scikit-learn."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from scipy import io, sparse
from threadpoolctl import threadpool_limits

from ratings.models.plus_minus.bootstrap import draw_effects
from ratings.models.plus_minus.design import Design, Floats, offense_defense, signed
from ratings.models.plus_minus.playing_time import toward_line
from ratings.models.plus_minus.resampling import resampled_ridges
from ratings.models.plus_minus.ridge import fit_ridge
from ratings.models.plus_minus.truth import draw_truth
from ratings.models.plus_minus.tuning import (
    DEFAULT_PENALTY,
    FOLDS,
    Tuning,
    cross_validate,
    fold_rows,
)

from .inputs import Inputs
from .report import NoPeer, Row, check, faster
from .timing import Timing, fastest, once

SEED = 0
DRAWS, REFITS = 1_000, 500
SIGNED_PENALTY = 1_000.0  # near the best for unweighted stints
NO_GLMNET = 9  # the exit code of glmnet.R
ESTIMATE_TOLERANCE = 0.02  # points per 100 possessions
SPREAD_TOLERANCE = 0.05
CURVE_TOLERANCE = 0.02  # of the curve's range


def cross_validation(inputs: Inputs) -> Row:
    """Ten-fold cross-validation of the signed, unweighted ridge, beside sparse `cv.glmnet`.

    Both start from the built matrix, with the same folds of whole games and the same penalties,
    and end with a fit to every game. R's start-up and its reading of the matrix are left out.
    """
    design = _signed(inputs)

    def tune() -> Tuning:
        tuning = cross_validate(design, SEED)
        fit_ridge(design, tuning.penalty)
        return tuning

    ours = fastest(once, tune)
    curve = ours.result.curve
    peer = inputs.peer(lambda _: _glmnet(inputs, design, "cross-validation", curve["penalty"]))
    if isinstance(peer, Timing):
        error = curve["error"].to_numpy()
        gap = np.abs(error - peer.result).max() / np.ptp(error)
        steps = abs(error.argmin() - peer.result.argmin())
        yield check(
            gap <= CURVE_TOLERANCE and steps <= 1,
            f"the error curves differ by at most {gap:.2%} of their range ({CURVE_TOLERANCE:.0%} "
            f"allowed), and their best penalties by {steps} steps (1 allowed).",
        )
    yield faster(f"{FOLDS} folds, {curve.height} penalties", ours, peer, 4)


def draws(inputs: Inputs) -> Row:
    """The published bootstrap, beside refits of scikit-learn's sparse `Ridge`.

    Both start from the built matrix and resample whole games. Ours includes the fit, and also
    redraws the prior, which the refits do not; so the spreads are compared without that part.
    """
    design = _published(inputs)
    ours = fastest(
        once, lambda: draw_truth(*toward_line(fit_ridge(design, DEFAULT_PENALTY)), DRAWS, SEED)
    )
    peer = inputs.peer(sklearn_refits)
    if isinstance(peer, Timing):
        fit = fit_ridge(design, DEFAULT_PENALTY)
        yield from _agreement(fit.effects, draw_effects(fit, 0.0, DRAWS, SEED), peer.result)
    yield faster(f"{DRAWS:,} draws", ours, peer, 75)


def refits(inputs: Inputs) -> Row:
    """Exact refits of the signed, unweighted ridge, beside sparse glmnet at one penalty.

    Both start from the built matrix and resample stints, as weights. Ours includes the full fit.
    """
    design = _signed(inputs)
    ours = fastest(once, lambda: resampled_ridges(fit_ridge(design, SIGNED_PENALTY), REFITS, SEED))
    peer = inputs.peer(lambda _: _glmnet(inputs, design, "refits", pl.Series([SIGNED_PENALTY])))
    if isinstance(peer, Timing):
        yield from _agreement(fit_ridge(design, SIGNED_PENALTY).effects, ours.result, peer.result)
    yield faster(f"{REFITS} refits", ours, peer, 4)


@cache
def sklearn_refits(inputs: Inputs) -> Timing:
    """Its result has the full fit in the first column, and a refit in each of the others."""
    from sklearn.linear_model import Ridge

    design, rng = _published(inputs), np.random.default_rng(SEED)
    x = sparse.hstack([design.matrix, sparse.csr_array(design.controls[:, -1:])], format="csr")
    y, games = design.totals / design.weights, design.game_count

    def refit(counts: Floats) -> Floats:
        weights = design.weights * counts[design.games]
        rows = np.flatnonzero(weights)  # leaving out the games not picked is faster
        model = Ridge(DEFAULT_PENALTY, solver="sparse_cg").fit(x[rows], y[rows], weights[rows])
        return model.coef_[:-1]

    whole = refit(np.ones(games))
    with threadpool_limits(1):  # its vectors are too short to share between threads
        timing = once(lambda: [*map(refit, rng.multinomial(games, [1 / games] * games, DRAWS))])
    return Timing(timing.wall, timing.cpu, result=np.column_stack([whole, *timing.result]))


def _agreement(effects: Floats, drawn: Floats, theirs: Floats) -> Row:
    gap = np.abs(effects - theirs[:, 0]).max()
    yield check(
        gap <= ESTIMATE_TOLERANCE,
        f"estimates differ by at most {gap:.4f} points ({ESTIMATE_TOLERANCE} allowed).",
    )
    spreads = theirs[:, 1:].std(axis=1)
    varied = spreads > 0
    off = np.median(np.abs(drawn.std(axis=1)[varied] / spreads[varied] - 1))
    yield check(
        off <= SPREAD_TOLERANCE,
        f"the median rating's spread differs by {off:.1%} ({SPREAD_TOLERANCE:.0%} allowed, as "
        "each side draws its own resamples).",
    )


def _signed(inputs: Inputs) -> Design:
    stints = inputs.season().stints
    return signed(stints.filter(signed(stints, weighted=False).weights > 0), weighted=False)


def _published(inputs: Inputs) -> Design:
    """Without the rows that have no possession, which a peer cannot take."""
    design = offense_defense(inputs.season().stints)
    return design.take(np.flatnonzero(design.weights))


def _glmnet(inputs: Inputs, design: Design, task: str, penalties: pl.Series) -> Timing:
    if not shutil.which("Rscript"):
        raise NoPeer("R is not installed")
    folder, fold = inputs.scratch, np.zeros(len(design.totals), dtype=int)
    for number, rows in enumerate(fold_rows(design, FOLDS, SEED), 1):
        fold[rows] = number
    io.mmwrite(folder / "x.mtx", design.matrix)
    pl.DataFrame({"y": design.totals, "fold": fold}).write_csv(folder / "rows.csv")
    penalties.to_frame("penalty").write_csv(folder / "penalties.csv")
    script = Path(__file__).with_name("glmnet.R")
    done = subprocess.run(["Rscript", script, folder, task, str(REFITS)], stdout=subprocess.PIPE)
    if done.returncode == NO_GLMNET:
        raise NoPeer("glmnet is not installed")
    done.check_returncode()
    wall, cpu = map(float, done.stdout.split())
    return Timing(wall, cpu, result=np.loadtxt(folder / "answer.csv", delimiter=","))
