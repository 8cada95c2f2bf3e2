"""Every published model, fitted to one season so far. A new model is added here."""

from dataclasses import dataclass
from datetime import date

from ..history import History
from .forecast import preseason as forecast_preseason
from .forecast import season as forecast
from .plus_minus import rapm
from .plus_minus.summary import Rated
from .shooting import records as shooting_records
from .shooting import season as shooting

# How many earlier seasons `prepare` needs.
SEASONS_USED = max(forecast_preseason.SEASONS_USED, shooting_records.SEASONS_USED)


@dataclass(frozen=True)
class Priors:
    """What earlier seasons say. It is worked out once a season, not once a night."""

    forecast: forecast_preseason.Preseason
    shooting: shooting.Earlier


@dataclass(frozen=True)
class Estimates:
    ratings: dict[str, Rated]
    shooting: shooting.Shooting
    lacked: list[str]


def prepare(earlier: History, season: str) -> Priors:
    return Priors(forecast_preseason.prepare(earlier, season), shooting.prepare(earlier, season))


def estimate(
    history: History, priors: Priors, as_of: date, penalty: float, draws: int, seed: int
) -> Estimates:
    return Estimates(
        ratings={
            "rapm": rapm.rate(history, penalty, draws, seed),
            "forecast": forecast.rate(history, priors.forecast, draws, seed),
        },
        shooting=shooting.rate(history, priors.shooting, as_of),
        lacked=forecast.lacked(history, priors.forecast),
    )
