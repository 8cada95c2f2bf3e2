"""A league of one game a day, imported day by day."""

from ratings.demo_league.season import Season

from .homes import ratings, write_files

SEASON = Season(teams=4, games=3)


def add_day(home, number):
    files = write_files(home.parent / f"day-{number}", SEASON.documents(SEASON.days[number]))
    ratings(home, "import", files)
