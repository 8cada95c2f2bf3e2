"""Every published model, fitted to one season so far. A new model is added here."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date

import polars as pl

from ..history import History
from . import moves
from .forecast import preseason as forecast_preseason
from .forecast import season as forecast
from .plus_minus import rapm
from .plus_minus.summary import Rated
from .plus_minus.threads import one_thread
from .shooting import records as shooting_records
from .shooting import season as shooting

# How many earlier seasons `prepare` needs.
SEASONS_USED = max(forecast_preseason.SEASONS_USED, shooting_records.SEASONS_USED)


@dataclass(frozen=True)
class Priors:
    """What earlier seasons say. It is worked out once a season, not once a night."""

    forecast: forecast_preseason.Preseason
    shooting: shooting.ShootingPriors


@dataclass(frozen=True)
class Estimates:
    ratings: dict[str, Rated]
    move_noise: dict[str, pl.DataFrame]  # `player_id` and the terms in `moves`
    shooting: shooting.Shooting
    missing_inputs: list[str]


@one_thread()
def prepare(earlier: History, season: str) -> Priors:
    return Priors(forecast_preseason.prepare(earlier, season), shooting.prepare(earlier, season))


@one_thread()
def estimate(
    history: History, priors: Priors, as_of: date, penalty: float, draws: int, seed: int
) -> Estimates:
    """The models run side by side: they share nothing, and their algebra frees the interpreter."""
    with ThreadPoolExecutor() as pool:
        fits = {
            "rapm": pool.submit(rapm.rate, history, penalty, draws, seed),
            "forecast": pool.submit(forecast.rate, history, priors.forecast, draws, seed),
        }
        shots = shooting.rate(history, priors.shooting, as_of)
    ratings = {model: fit.result() for model, fit in fits.items()}
    noise = {
        "rapm": moves.rapm_noise(penalty),
        "forecast": moves.forecast_noise(priors.forecast.evidence.is_informed),
    }
    move_noise = {name: ratings[name].table.select("player_id", **noise[name]) for name in ratings}
    return Estimates(ratings, move_noise, shots, forecast.missing_inputs(history, priors.forecast))
