"""How scores are worded, so that the terminal and the site agree."""

from dataclasses import dataclass

from ..league import shift_season
from .formats import MISSING, percent, percent_range, signed

HINDSIGHT = (
    "Players are weighted by the minutes that they went on to play. Those minutes are hindsight, "
    "for every entry alike, so these errors are not comparable with a betting line's."
)


@dataclass(frozen=True)
class Measure:
    label: str
    about: str
    digits: int = 2
    is_share: bool = False

    def figure(self, value: float | None) -> str:
        return percent(value) if self.is_share else self.gap(value).removeprefix("+")

    def interval(self, low: float | None, high: float | None) -> str:
        if low is None or self.is_share:
            return percent_range(low, high)
        return f"{self.figure(low)} to {self.figure(high)}"

    def gap(self, difference: float | None) -> str:
        return signed(difference, self.digits)

    def gap_interval(self, low: float | None, high: float | None) -> str:
        return MISSING if low is None else f"{self.gap(low)} to {self.gap(high)}"


MEASURES = {
    "team_rmse": Measure(
        "Team RMSE", "the typical miss on a team's points margin a game; lower is better"
    ),
    "game_rmse": Measure("Game RMSE", "the typical miss on one game's margin; lower is better"),
    "game_r2": Measure("Game R²", "the share of game margins explained; higher is better", 3),
    "slope": Measure("Slope", "1 when the gaps between teams are forecast at their true size"),
    "error": Measure(
        "Error", "squared error beyond the luck of the later shots, × 10⁴; lower is better", 1
    ),
    "makes_error": Measure(
        "Miss in makes", "the mean miss on a season's makes; lower is better", 1
    ),
    "coverage": Measure(
        "Coverage", "how often the 95% interval held the result; 95% is right", is_share=True
    ),
}


def season_span(seasons: list[str]) -> str:
    """`2020-21 to 2024-25` for a run of three or more, and otherwise each by name."""
    is_run = seasons[-1] == shift_season(seasons[0], len(seasons) - 1)
    return f"{seasons[0]} to {seasons[-1]}" if is_run and len(seasons) > 2 else ", ".join(seasons)
