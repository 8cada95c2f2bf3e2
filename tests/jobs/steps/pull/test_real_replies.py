import json
from datetime import datetime
from itertools import groupby

from ratings.jobs.nightly import nightly
from ratings.jobs.runtime.settings import read_settings
from tests.support.feed import SCHEDULE, FeedServer
from tests.support.pulls import Service, morning_after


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
