import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from ratings.history import PLAYER_GAMES, STINTS
from ratings.sources.batch import BOX_SCORES
from ratings.sources.events import EVENTS
from ratings.sources.formats.starters import STARTERS
from ratings.stints.derive import derive
from tests.support.games import AWAY, FORMATS, HOME, Game, problem, read, remarks

PERIOD, KIND = pl.col("period"), pl.col("kind")
BASKET = pl.col("points") == 3
NO_BOX, NO_STARTERS = BOX_SCORES.to_frame(), STARTERS.to_frame()


def played(game_id="0022400001"):
    game = Game(game_id).at(500).shot(21).at(400).sub(15, 16).technical(11, 22)
    return game.period(2).at(300).shot(12, 3).period(4).at(100).shot(12)


def with_value(column, value):
    changed = pl.when(BASKET).then(value).otherwise(column).cast(EVENTS[column])
    return lambda events: events.with_columns(changed.alias(column))


FAULTS = {
    "no events": (lambda e: e.clear(), "has no plays"),
    "one event": (lambda e: e.head(1), "has no plays"),
    "half": (lambda e: e.filter(PERIOD <= 2), "stops early, in period 2 at 3-3"),
    "last minute": (lambda e: e.filter((PERIOD < 4) | (pl.col("clock") > 60)), "stops early"),
    "lost period": (lambda e: e.filter(PERIOD != 3), "lacks period 3"),
    "lost basket": (lambda e: e.filter(~BASKET), "add up to 4-3"),
    "other team": (with_value("team_id", 77), "another game's events: it names team 77"),
    "no team": (with_value("team_id", None), "a shot with no team"),
    "no shooter": (with_value("player_id", None), "a shot with no team, shooter"),
    "no period": (with_value("period", None), "impossible period or clock"),
    "period 99": (with_value("period", 99), "impossible period or clock"),
    "no clock": (with_value("clock", None), "impossible period or clock"),
    "clock too high": (with_value("clock", 1e300), "impossible period or clock"),
    "clock not a number": (with_value("clock", float("nan")), "impossible period or clock"),
    "endless": (lambda e: pl.concat([e] * 1000), "too many for one game"),
}


@pytest.mark.parametrize("official", [True, False])
@pytest.mark.parametrize("fault", FAULTS)
def test_untrustworthy_plays_give_a_reason_and_nothing_else(fault, official):
    spoil, reason = FAULTS[fault]
    game = played()
    box = game.box_score({15: 320, 16: 2560}) if official else None
    derived = game.derive("v2", box, events=spoil(game.events("v2")))
    assert reason in problem(derived)
    assert derived.statuses["home_points"].item() == (7 if official else None)
    assert derived.stints.is_empty()
    assert derived.player_games.is_empty()


def test_a_game_tied_after_regulation_lacks_its_overtime(source):
    assert "stops early, in period 4 at 2-2" in problem(
        Game().at(300).shot(21).finish(tied=True).derive(source)
    )


def test_an_overtime_that_was_opened_but_never_played_is_ignored(source):
    game = played()
    events = game.events(source)
    stray = events.filter(KIND == "period_end").tail(1).with_columns(PERIOD + 1)
    assert game.derive(source, events=pl.concat([events, stray])).stints["seconds"].sum() == 2880


def test_rows_that_mark_periods_are_not_needed_when_the_score_agrees(source):
    game = played()
    events = game.events(source).filter(~KIND.str.starts_with("period"))
    derived = game.derive(source, game.box_score({15: 320, 16: 2560}), events=events)
    assert_frame_equal(derived.stints, game.derive(source).stints)


def test_another_meeting_of_the_same_teams_is_caught_by_the_official_score(source):
    game = played()
    derived = game.derive(source, game.box_score({}), events=Game().events(source))
    assert "add up to 2-0 (home-away), but the official score is 7-3" in problem(derived)


@pytest.mark.parametrize(
    ("home", "away", "reason"),
    [(AWAY, HOME, "other team at home"), (HOME, HOME, "not known"), (None, AWAY, "not known")],
)
def test_teams_must_be_the_plays_own(home, away, reason):
    game = played()
    listing = game.listing().with_columns(home_team_id=pl.lit(home, pl.Int32), away_team_id=away)
    assert reason in problem(derive(listing, game.events("v2"), NO_BOX, NO_STARTERS))


def test_with_no_score_at_all_a_long_silence_is_suspect():
    game = played()
    events = read(game.table("v2").with_columns(SCORE=pl.lit(None, pl.String))).events
    assert "nothing for minutes after 6:40 of period 1" in problem(game.derive("v2", events=events))


def test_a_crowd_of_players_is_refused():
    game = played()
    events = game.events("v2")
    crowd = pl.concat([events.filter(KIND == "violation", team_id=HOME)] * 4)
    crowd = crowd.with_columns(player_id=pl.int_range(500, 580, dtype=pl.Int32))
    assert "over 31 players" in problem(game.derive("v2", events=pl.concat([events, crowd])))


def test_no_games_give_empty_tables():
    derived = derive(played().listing().clear(), EVENTS.to_frame(), NO_BOX, NO_STARTERS)
    assert_frame_equal(derived.stints, STINTS.to_frame())
    assert_frame_equal(derived.player_games, PLAYER_GAMES.to_frame())


ODD_NUMBERS = [None, -1, 0, 1, 2, 3, 4, 5, 8, 13, 16, 21, HOME, AWAY, 2**31, 2**63 - 1]
ODD_TEXTS = [None, "", "0:00", "99:99", "PT00M00.00S", "in", "out", "substitution", "3pt", "9 - 9"]


@pytest.mark.parametrize("source", FORMATS)
@given(data=st.data())
def test_a_garbled_game_never_disturbs_its_neighbours(source, data):
    games = [played(game_id) for game_id in ("0022300001", "0022300002", "0022400003")]
    tables = [game.table(source) for game in games]
    garbled = tables[1]
    for _ in range(data.draw(st.integers(1, 6))):
        column = data.draw(st.sampled_from(garbled.columns[1:]))
        dtype = garbled.schema[column]
        value = data.draw(st.sampled_from(ODD_TEXTS if dtype == pl.String else ODD_NUMBERS))
        chosen = pl.int_range(pl.len()) % data.draw(st.integers(1, 60)) == 0
        garbled = garbled.with_columns(
            pl.when(chosen).then(pl.lit(value, dtype)).otherwise(column).alias(column)
        )
    events = read(pl.concat([tables[0], garbled, tables[2]])).events
    derived = derive(pl.concat(g.listing() for g in games), events, NO_BOX, NO_STARTERS)
    totals = derived.stints.group_by("game_id").agg(pl.col("home_points", "away_points").sum())
    ok = derived.statuses.filter(status="ok").select(totals.columns)
    assert sorted(totals.rows()) == ok.rows()
    columns = ("home_players", "seconds", "away_points", "home_possessions", "away_possessions")
    for game_id, technical_after in (("0022300001", 0), ("0022400003", 1)):
        assert derived.stints.filter(game_id=game_id, period=1).select(columns).rows() == [
            ([11, 12, 13, 14, 15], 320, 3 - technical_after, 0, 1),
            ([11, 12, 13, 14, 16], 400, technical_after, 1, 0),
        ]


def test_a_timeout_with_no_clock_spoils_nothing():
    game = played()
    events = game.events("v2")
    timeout = events.head(1).with_columns(kind=pl.lit("timeout"), clock=None, event=999)
    derived = game.derive("v2", events=pl.concat([events, timeout.cast(events.schema)]))
    assert derived.stints.height and derived.stints.equals(game.derive("v2").stints)


def against_official(source, home, away, events=lambda events: events):
    """A game whose plays add up to 7-3."""
    game = played()
    listing = game.listing(official=True).with_columns(home_points=home, away_points=away)
    return derive(listing, events(game.events(source)), NO_BOX, NO_STARTERS)


def test_a_score_corrected_by_a_point_keeps_the_game_and_is_recorded(source):
    derived = against_official(source, 8, 3)
    assert derived.statuses.select("status", "home_points").row(0) == ("ok", 8)
    assert_frame_equal(derived.stints, played().derive(source).stints)
    assert remarks(derived) == [(None, "home_points", 7, 8)]


@pytest.mark.parametrize(("home", "away"), [(10, 3), (9, 4)])
def test_a_larger_difference_is_no_correction(source, home, away):
    assert "but the official score is" in problem(against_official(source, home, away))


def test_a_lost_free_throw_is_no_correction(source):
    derived = against_official(source, 7, 3, lambda events: events.filter(pl.col("points") != 1))
    assert "but the official score is 7-3" in problem(derived)
