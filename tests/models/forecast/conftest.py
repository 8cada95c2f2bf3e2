import pytest

from ratings import read_games
from ratings.demo_league.season import Season
from ratings.demo_league.truth import abilities, player_list
from tests.support.homes import write_files

SEASONS = [
    Season(name, teams=12, games=34, playoffs=True, marked=False) for name in ("2023-24", "2024-25")
]


@pytest.fixture(scope="package")
def league(tmp_path_factory):
    """Two simulated seasons with their playoffs, and a player list."""
    folder = tmp_path_factory.mktemp("league")
    for season in SEASONS:
        write_files(folder / season.name, season.documents())
    write_files(folder, [player_list(player for season in SEASONS for player in season.players)])
    return read_games(folder, season_type="all")


@pytest.fixture(scope="package")
def truth():
    return abilities(SEASONS[-1].players)
