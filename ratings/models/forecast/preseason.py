"""What earlier seasons say of each player on the eve of a season."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...history import History
from ...league import seasons_before, start_year
from ..plus_minus.design import Floats
from ..plus_minus.threads import one_thread
from .coefficients import choose, scaled, shipped
from .evidence import Evidence
from .features import age_in

SEASONS_USED = 4  # a fifth adds nothing measurable
NEWCOMER_AGES = (18, 36)  # of listed players who might yet play


@dataclass(frozen=True)
class Preseason:
    """`Evidence` as frames, and the coefficients to read it with."""

    totals: pl.DataFrame
    adjustment: pl.DataFrame
    coefficients: pl.DataFrame
    seasons: pl.DataFrame  # `season, games` for each of `seasons_used`

    @property
    def evidence(self) -> Evidence:
        terms = self.adjustment["terms"].to_numpy()
        explained = self.adjustment["explained"].to_numpy()
        return Evidence(self.totals, terms.reshape(2, -1, terms.shape[1]), explained.reshape(2, -1))


def seasons_used(season: str) -> list[str]:
    """The seasons that `prepare` reads, oldest first."""
    return seasons_before(season, SEASONS_USED)


@one_thread()
def prepare(earlier: History, season: str) -> Preseason:
    evidence = earlier_evidence(earlier, season)
    adjustment = {
        "terms": np.concatenate(evidence.adjustment),
        "explained": evidence.explained.ravel(),
    }
    coefficients = choose(shipped(), season, evidence.is_informed)
    seasons = [(name, (earlier.games["season"] == name).sum()) for name in seasons_used(season)]
    stored = pl.DataFrame(seasons, schema=["season", "games"], orient="row")
    return Preseason(evidence.totals, pl.DataFrame(adjustment), coefficients, stored)


def earlier_evidence(history: History, season: str) -> Evidence:
    """Read the seasons before `season`, playoffs included, and ignore any others."""
    evidence = Evidence.none()
    for name in seasons_used(season):
        played = history.where(pl.col("season") == name)
        if not played.stints.is_empty():
            evidence, fit = evidence.after(played, name)
            evidence = evidence.close(fit)
        evidence = evidence.next_season()
    return evidence


def ratings(earlier: History, season: str) -> pl.DataFrame:
    """`season, nba_id, rating`, from games before `season` and the player list."""
    return opening_ratings(prepare(earlier, season), earlier.players, season)


def opening_ratings(preseason: Preseason, players: pl.DataFrame, season: str) -> pl.DataFrame:
    """Everyone with a record, and every listed player who could make his debut.

    That is decided by age and draft year alone. A player known only from later games has neither.
    """
    newcomers = players.filter(
        age_in(season).is_between(*NEWCOMER_AGES),
        (pl.col("draft_year") <= start_year(season)).fill_null(True),
    )
    evidence = preseason.evidence.including(newcomers["player_id"])
    effects = scaled(evidence.prior(players, season) + evidence.adjustment, preseason.coefficients)
    net = centred(effects, evidence.totals["possessions"].to_numpy()).sum(axis=0)
    table = pl.DataFrame({"nba_id": evidence.players, "rating": net.round(4)})
    return table.select(pl.lit(season).alias("season"), pl.all())


def centred(effects: Floats, possessions: Floats) -> Floats:
    """Sides × players, moved so that the player on an average possession rates zero."""
    level: Floats = effects @ possessions / max(possessions.sum(), 1)
    return effects - level[:, None]
