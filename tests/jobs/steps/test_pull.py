import gzip
import json
from datetime import datetime, time, timedelta
from itertools import groupby

import duckdb
import pytest

from ratings.errors import RatingsError
from ratings.jobs.importing import import_files
from ratings.jobs.nightly import nightly
from ratings.jobs.runtime.home import Home
from ratings.jobs.runtime.job import job
from ratings.jobs.runtime.settings import read_settings
from ratings.jobs.steps import intake
from ratings.jobs.steps.pull import ALARM_DAYS, pull
from ratings.jobs.steps.rebuild import rebuild_games
from ratings.league import EASTERN
from ratings.simulation.season import Season
from ratings.sources.feed.replies import Replies
from tests.support import feed as faults
from tests.support.feed import SCHEDULE, FeedServer, reply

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


@pytest.fixture
def feed():
    with FeedServer(DOCUMENTS) as feed:
        yield feed


@pytest.fixture
def service(tmp_path, feed):
    return Service(tmp_path / "home", feed)


def test_each_night_asks_only_for_what_is_new_or_recent(service, feed):
    service.night(3)
    assert feed.asked() == [SCHEDULE, *files(0, 1, 2, 3)]
    run = service.night(4)
    assert feed.answers == [
        (SCHEDULE, 200),
        *((name, 304) for name in files(2, 3)),
        *((name, 200) for name in files(4)),
    ]
    assert (run.outcome, run.message) == ("ok", "Pulled 1 new game and 0 corrections.")
    assert service.loaded == IDS[:5]


def test_the_off_season_costs_one_conditional_request(service, feed):
    service.night(100)
    assert service.night(101, publish=False).outcome == "ok"
    assert feed.answers == [(SCHEDULE, 304)]


def test_replies_are_kept_as_received_and_can_be_imported(service, feed, tmp_path):
    service.night(1)
    names = [SCHEDULE, *files(0, 1)]
    assert [service.kept(name) for name in names] == [feed.documents[name] for name in names]
    other = Service(tmp_path / "other", feed)
    import_files(other.home, [service.home.replies])
    assert other.column("SELECT game_id FROM games WHERE status = 'ok' ORDER BY 1") == IDS[:2]


def test_a_correction_made_during_an_outage_is_still_found(service, feed):
    service.night(0)
    feed.edit(plays(0), correct)
    assert "1 correction." in service.night(8).message
    assert service.kept(plays(0)) == feed.documents[plays(0)] != DOCUMENTS[plays(0)]
    service.night(9)
    assert plays(0) not in feed.asked()


def test_games_that_were_not_played_or_do_not_count_are_never_asked_for(service, feed):
    def change(schedule):
        postponed, preseason, all_star, live, placeholder, *_ = entries(schedule)
        postponed.update(gameStatus=1, gameStatusText="PPD", postponedStatus="Y")
        preseason["gameId"], all_star["gameId"] = "0012400001", "0032400001"
        live.update(gameStatus=2, gameStatusText="Q4 2:00")
        unknown = {"teamId": 0, "teamName": None, "teamCity": None, "teamTricode": None, "score": 0}
        placeholder.update(gameStatus=1, gameStatusText="TBD", homeTeam=unknown, awayTeam=unknown)

    feed.put([SEASON.schedule(DAYS[5])])
    feed.edit(SCHEDULE, change)
    assert service.night(5, publish=False, rebuild=True).outcome == "ok"
    assert feed.asked() == [SCHEDULE, *files(5)]
    assert service.column("SELECT game_id FROM games") == [IDS[5]]


def test_a_postponed_game_is_pulled_on_its_new_date(service, feed):
    feed.put([SEASON.schedule(DAYS[1])])
    feed.edit(SCHEDULE, lambda schedule: entries(schedule)[0].update(gameStatus=1))
    service.night(1, publish=False)
    assert service.loaded == [IDS[1]]
    service.night(30)
    assert service.loaded == IDS


def test_a_pull_for_a_past_date_does_not_call_later_games_missing(service, feed):
    service.night(1, publish=False, rebuild=True)
    assert service.column("SELECT status FROM games") == ["ok"] * 3
    service.night(3, publish=False, rebuild=True)
    assert feed.answers[0] == (SCHEDULE, 304)
    assert service.column("SELECT status FROM games") == ["ok"] * 5


def test_a_final_game_that_the_schedule_does_not_date_is_pulled(service, feed):
    def undate(schedule):
        for key in ("gameDateTimeUTC", "gameDateTimeEst"):
            entries(schedule)[0].pop(key, None)

    feed.put([SEASON.schedule(DAYS[0])])
    feed.edit(SCHEDULE, undate)
    service.night(0, publish=False, rebuild=True)
    assert service.column("SELECT (status, game_date) FROM games") == [("ok", DAYS[0])]


def unfinished(name):
    document = json.loads(DOCUMENTS[name])
    del document["game"]["actions"][200:]
    return json.dumps(document).encode()


def unreadable(name):
    document = json.loads(DOCUMENTS[name])
    document["game"]["actions"][9]["period"] = "second"
    return json.dumps(document).encode()


def test_bad_replies_stop_no_other_game_and_the_next_night_mends_them(service, feed):
    troubles = [
        faults.not_there,
        faults.down,
        faults.truncated,
        reply(200, unfinished(plays(3))),
        reply(200, DOCUMENTS[plays(0)]),
        reply(200, unreadable(plays(5))),
    ]
    for number, fault in enumerate(troubles):
        feed.fail(plays(number), fault)
    run = service.night(7, rebuild=True)
    assert run.outcome == "incomplete"
    assert all(game_id in run.message for game_id in IDS[:6])
    assert f"The play-by-play is not final yet: {IDS[3]}." in run.message
    assert service.loaded == IDS[6:8]
    assert (
        service.column("SELECT game_id FROM games WHERE status = 'pending' ORDER BY 1") == IDS[:6]
    )

    feed.heal()
    assert service.night(8, rebuild=True).outcome == "ok"
    assert box(0) not in feed.asked()
    assert service.column("SELECT status FROM games") == ["ok"] * 9


def test_a_bad_reply_never_replaces_a_good_one(service, feed):
    service.night(2)
    events = service.column("SELECT count(*) FROM events")
    feed.put({plays(0): b"{}", plays(1): unfinished(plays(1)), plays(2): unreadable(plays(2))})
    run = service.night(2)
    assert run.outcome == "ok" and "could not be checked" in run.message
    assert [service.kept(name) for name in files(0, 1, 2)] == [DOCUMENTS[n] for n in files(0, 1, 2)]
    assert service.column("SELECT count(*) FROM events") == events


def test_a_refusal_stops_the_asking_and_keeps_what_came_before(service, feed):
    feed.fail("*", faults.refused, after=5)
    run = service.night(9)
    assert feed.asked() == [SCHEDULE, *files(0, 1), box(2)]
    assert run.outcome == "incomplete"
    assert "8 finished games" in run.message and "Wait an hour" in run.message
    assert service.loaded == IDS[:2]


def test_without_a_new_schedule_the_last_one_serves(service, feed):
    feed.fail(plays(1), faults.not_there, times=1)
    service.night(1)
    feed.fail(SCHEDULE, faults.down)
    run = service.night(2)
    assert run.outcome == "incomplete" and "The schedule met a server error" in run.message
    assert service.loaded == IDS[:2]


def test_a_lost_copy_of_an_unchanged_schedule_is_fetched_again(service, feed):
    service.night(0)
    (service.home.replies / f"{SCHEDULE}.gz").write_bytes(b"damaged")
    assert service.night(0, publish=False).outcome == "ok"
    assert feed.answers[:2] == [(SCHEDULE, 304), (SCHEDULE, 200)]
    assert service.kept(SCHEDULE) == feed.documents[SCHEDULE]


def test_another_document_in_place_of_the_schedule_is_not_loaded(service, feed):
    feed.put({SCHEDULE: DOCUMENTS[plays(0)]})
    run = service.night(0, publish=False)
    assert run.outcome == "incomplete" and "another kind of document" in run.message
    assert service.loaded == []


def test_a_first_night_with_no_feed_says_so(service, feed):
    feed.fail("*", faults.not_there)
    run = service.night(0)
    assert run.outcome == "incomplete" and "feed.base_urls" in run.message


def test_a_game_that_stays_missing_stops_raising_the_alarm_but_not_being_asked_for(service, feed):
    feed.fail(plays(0), faults.not_there)
    assert [service.night(n).outcome for n in (0, ALARM_DAYS - 1)] == ["incomplete"] * 2
    run = service.night(ALARM_DAYS)
    assert run.outcome == "ok" and IDS[0] in run.message and plays(0) in feed.asked()
    feed.fail(plays(6), faults.not_there)
    assert service.night(6).outcome == "incomplete"


def test_games_that_always_fail_cannot_hold_up_new_ones(service, feed):
    feed.fail("*_002240000[1-5].json", faults.down)
    service.night(4, rebuild=True)
    service.night(5)
    assert service.loaded == [IDS[5]]


def test_a_quarantined_game_is_asked_for_nightly_then_weekly_until_it_is_mended(service, feed):
    def lose_a_quarter(document):
        actions = document["game"]["actions"]
        actions[:] = [action for action in actions if action["period"] != 2]

    feed.edit(plays(0), lose_a_quarter)
    service.night(0, rebuild=True)
    assert service.column("SELECT status FROM games") == ["quarantined"]
    asked = []
    for number in (5, 13, 14, 20):
        service.night(number, publish=False)
        asked.append(plays(0) in feed.asked())
    assert asked == [True, True, False, True]
    feed.put({plays(0): DOCUMENTS[plays(0)]})
    service.night(27, publish=False, rebuild=True)
    assert service.column("SELECT status FROM games") == ["ok"]


def test_a_kill_between_receiving_and_loading_loses_nothing(service, feed, monkeypatch):
    service.night(0)
    feed.edit(plays(0), correct)
    real_load = intake.load

    def die_on_games(con, batch):
        if batch.events.height:
            raise KeyboardInterrupt
        return real_load(con, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(intake, "load", die_on_games)
        service.night(1)
    assert service.kept(plays(0)) == DOCUMENTS[plays(0)]
    feed.fail("*", faults.refused)
    service.night(1)
    assert service.loaded == IDS[:2]
    assert service.kept(plays(0)) == feed.documents[plays(0)]


def test_a_waiting_reply_that_was_damaged_on_disk_is_fetched_again(service, feed):
    replies = Replies(service.home.private / "incoming", service.home.replies)
    for name in files(0, 1):
        replies.receive(name, DOCUMENTS[name])
    (replies.incoming / f"{plays(0)}.gz").write_bytes(gzip.compress(DOCUMENTS[plays(0)])[:99])
    feed.fail(plays(1), faults.not_there)
    run = service.night(1)
    assert run.outcome == "ok" and IDS[0] not in run.message
    assert service.loaded == IDS[:2]


def test_another_league_cannot_get_in_or_spoil_later_nights(service, feed):
    service.night(0)
    real = Season(teams=4, games=5, marked=False)
    feed.put(real.documents(DAYS[1]))
    with pytest.raises(RatingsError, match="simulated"):
        service.night(1, publish=False)
    with pytest.raises(RatingsError, match="simulated"):
        service.night(1)
    feed.put(DOCUMENTS)
    assert service.night(1).outcome == "ok"
    assert service.loaded == IDS[:2]


def schedule_of(boxes, through):
    """A schedule in which these real games are final up to a date."""
    days = []
    for day, games in groupby(boxes, key=lambda box: box["gameEt"][:10]):
        listed = [
            {
                "gameId": game["gameId"],
                "gameStatus": 3 if day <= str(through) else 1,
                "gameDateTimeUTC": game["gameTimeUTC"],
                **{
                    side: {key: value for key, value in game[side].items() if key != "players"}
                    for side in ("homeTeam", "awayTeam")
                },
            }
            for game in games
        ]
        days.append({"games": listed})
    return {SCHEDULE: json.dumps({"leagueSchedule": {"gameDates": days}}).encode()}


def real_boxes(real_data, pattern):
    paths = (real_data / "live/games").glob(f"boxscore_{pattern}.json")
    return sorted((json.loads(p.read_bytes())["game"] for p in paths), key=lambda g: g["gameEt"])


def test_real_games_arrive_over_several_nights(real_data, tmp_path):
    boxes = real_boxes(real_data, "00224*")
    dates = {box["gameId"]: datetime.fromisoformat(box["gameEt"]).date() for box in boxes}
    with FeedServer(real_data / "live/games") as feed:
        service, seen, last = Service(tmp_path, feed), set(), None
        for day in sorted(set(dates.values())):
            feed.put(schedule_of(boxes, day))
            run = nightly(service.home, read_settings(service.home), now=morning_after(day))
            assert run.outcome == "ok", run.message
            new = {game_id for game_id, when in dates.items() if when == day}
            recent = {game_id for game_id in seen if (day - dates[game_id]).days < 3}
            sent = {name[-15:-5] for name, status in feed.answers[1:] if status == 200}
            assert sent == new
            assert (
                recent
                <= {name[-15:-5] for name in feed.asked()[1:]} - new
                <= {game_id for game_id in seen if (last - dates[game_id]).days < 2}
            )
            seen, last = seen | new, day
    assert service.column("SELECT status FROM games") == ["ok"] * 40
    assert service.column("SELECT as_of FROM snapshots ORDER BY 1") == sorted(set(dates.values()))


def test_a_real_game_that_is_final_on_the_schedule_first_waits_for_its_end(real_data, tmp_path):
    [game] = real_boxes(real_data, "0022500775")
    day = datetime.fromisoformat(game["gameEt"]).date()
    early = {
        "boxscore_0022500775.json": "boxscore_0022500775_pregame.json",
        "playbyplay_0022500775.json": "playbyplay_0022500775_fourth.json",
    }
    with FeedServer(schedule_of([game], day)) as feed:
        service = Service(tmp_path, feed)
        settings = read_settings(service.home)
        feed.put({n: (real_data / "live/unfinished" / f).read_bytes() for n, f in early.items()})
        run = nightly(service.home, settings, now=morning_after(day))
        assert run.outcome == "incomplete" and run.message.count("is not final yet") == 2
        assert service.column("SELECT status FROM games") == ["pending"]
        assert service.loaded == []
        feed.put(real_data / "live/games")
        assert nightly(service.home, settings, now=morning_after(day)).outcome == "ok"
    assert service.column("SELECT status FROM games") == ["ok"]
