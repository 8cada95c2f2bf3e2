"""A small season on a loopback feed, and a home that pulls it night by night."""

import gzip
from datetime import datetime, time, timedelta

import duckdb

from ratings.demo_league.season import Season
from ratings.jobs.runtime.home import Home
from ratings.jobs.runtime.job import job
from ratings.jobs.runtime.settings import read_settings
from ratings.jobs.steps.pull import pull
from ratings.jobs.steps.rebuild import rebuild_games
from ratings.league import EASTERN

SEASON = Season(teams=4, games=5)  # one game a day
DAYS = SEASON.days
IDS = [fixture.game_id for fixture in SEASON.fixtures]
DOCUMENTS = dict(SEASON.documents())


def box(number):
    return f"boxscore_{IDS[number]}.json"


def plays(number):
    return f"playbyplay_{IDS[number]}.json"


def files(*numbers):
    return [name for number in numbers for name in (box(number), plays(number))]


def morning_after(day):
    return datetime.combine(day + timedelta(1), time(5), EASTERN)


def entries(schedule):
    return [game for day in schedule["leagueSchedule"]["gameDates"] for game in day["games"]]


def correct(document):
    """The scorer takes an assist away."""
    next(a for a in document["game"]["actions"] if "assistPersonId" in a).pop("assistPersonId")


class Service:
    """A home and its feed."""

    def __init__(self, root, feed):
        self.home, self.feed = Home(root), feed
        feed.configure(root)

    def night(self, number, *, publish=True, rebuild=False):
        """Pull on the morning after day `number`, when the schedule has that day's game final."""
        day = DAYS[0] + timedelta(number)
        if publish:
            self.feed.put([SEASON.schedule(day)])
        self.feed.asked()
        with job(self.home, "run", morning_after(day)) as run:
            pull(run, self.home, read_settings(self.home), day + timedelta(1))
            if rebuild:
                rebuild_games(run, self.home)
        return run

    def column(self, query):
        with duckdb.connect(self.home.database, read_only=True) as con:
            return [row[0] for row in con.execute(query).fetchall()]

    @property
    def loaded(self):
        return self.column("SELECT DISTINCT game_id FROM events ORDER BY 1")

    def kept(self, name):
        return gzip.decompress((self.home.replies / f"{name}.gz").read_bytes())
