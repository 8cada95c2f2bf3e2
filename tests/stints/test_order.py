"""Which ten players a point is credited to."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.support.games import HOME_FIVE, Game, line, read, stints

EARLIER, LATER = "0022300001", "0022400001"
WITH_16 = [11, 12, 13, 14, 16]


def conceded(game, source):
    """Points against the home side before and after its one substitution."""
    return [points for (points,) in stints(game.derive(source), "away_points")]


@pytest.mark.parametrize("game_id", [EARLIER, LATER])
def test_free_throws_belong_to_the_ten_at_the_foul(source, game_id):
    game = Game(game_id).at(400).foul(11, on=21, kind="shooting")
    game.free_throw(21, 1, 2).sub(15, 16).free_throw(21, 2, 2)
    assert stints(game.derive(source), "seconds", "away_points", "away_possessions") == [
        (320, 2, 1),
        (400, 0, 0),
    ]


def test_a_foul_logged_after_its_free_throws_changes_nothing(source):
    game = Game().at(400).sub(15, 16).free_throws(21).foul(11, on=21)
    assert conceded(game, source) == [2, 0]


@pytest.mark.parametrize(("game_id", "expected"), [(EARLIER, [1, 0]), (LATER, [0, 1])])
def test_a_technical_after_a_substitution_follows_its_season(source, game_id, expected):
    assert conceded(Game(game_id).at(400).sub(15, 16).technical(11, 21), source) == expected


@pytest.mark.parametrize(("game_id", "expected"), [(EARLIER, [3, 0]), (LATER, [2, 1])])
def test_a_technical_between_free_throws(source, game_id, expected):
    game = Game(game_id).at(400).foul(11, on=21).free_throw(21, 1, 2).sub(15, 16)
    assert conceded(game.technical(11, 22).free_throw(21, 2, 2), source) == expected


def test_a_foul_in_the_last_minute_shows_that_the_clock_ran_within_the_second(source):
    game = Game(EARLIER).at(8.9).sub(15, 16).at(8.1).foul(11, on=21).free_throws(21)
    assert conceded(game, source) == [0, 2]


def test_a_player_who_enters_and_leaves_in_no_time_keeps_what_happened(source):
    game = Game().at(400).sub(15, 16).technical(11, 21).sub(16, 15)
    derived = game.derive(source)
    assert stints(derived, "home_players", "seconds", "away_points") == [
        (HOME_FIVE, 320, 0),
        (WITH_16, 0, 1),
        (HOME_FIVE, 400, 0),
    ]
    assert (line(derived, 16)["seconds"], line(derived, 16)["plus_minus"]) == (0, -1)


@pytest.mark.parametrize("pairs", [[(15, 16), (16, 17)], [(16, 17), (15, 16)]])
def test_a_lineup_that_never_plays_leaves_no_stint_in_either_order(source, pairs):
    game = Game().at(400).sub(*pairs[0]).sub(*pairs[1])
    game.floor -= {16}
    derived = game.derive(source)
    assert stints(derived, "home_players") == [(HOME_FIVE,), ([11, 12, 13, 14, 17],)]
    assert (line(derived, 16)["seconds"], line(derived, 16)["plus_minus"]) == (0, 0)


def test_a_basket_logged_halfway_through_a_substitution_goes_to_the_earlier_five():
    game = Game().at(400).action("substitution", 15, subType="out").shot(21)
    game.action("substitution", 16, subType="in")
    assert conceded(game, "livedata") == [2, 0]


def test_a_technical_before_the_clock_starts_goes_to_the_periods_starters(source):
    game = Game().period(2, changes=[(15, 16)]).at(720).technical(11, 21)
    assert stints(game.derive(source), "home_players", "away_points", period=2) == [(WITH_16, 1)]


@pytest.mark.parametrize(("clock", "status"), [(351, "ok"), (355, "quarantined")])
def test_a_substitution_may_be_timed_a_second_before_its_players_last_play(source, clock, status):
    game = Game().at(350).miss(21, block=15).at(clock).sub(15, 16)
    assert game.derive(source).statuses["status"].item() == status


def test_a_row_entered_late_counts_at_its_clock(source):
    assert conceded(Game().at(400).sub(15, 16).at(500).shot(21), source) == [2, 0]


@pytest.mark.parametrize("rearrange", [pl.DataFrame.reverse, lambda rows: pl.concat([rows, rows])])
def test_reversed_or_repeated_rows_change_nothing(source, rearrange):
    game = Game().at(400).shot(21).sub(15, 16).technical(11, 22).at(300).miss(11).rebound(21)
    game.period(2).at(500).shot(12).at(400).shot(22).at(300).miss(12).at(200).rebound(22)
    events = read(rearrange(game.table(source))).events
    assert_frame_equal(game.derive(source, events=events).stints, game.derive(source).stints)
