"""Every published model, fitted to one season so far. A new model is added here."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date

from ..history import History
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
        ratings = {
            "rapm": pool.submit(rapm.rate, history, penalty, draws, seed),
            "forecast": pool.submit(forecast.rate, history, priors.forecast, draws, seed),
        }
        return Estimates(
            shooting=shooting.rate(history, priors.shooting, as_of),
            missing_inputs=forecast.missing_inputs(history, priors.forecast),
            ratings={model: rated.result() for model, rated in ratings.items()},
        )
