import polars as pl

from tests.support.games import HOME_FIVE, Game, problem, remarks, stints

WITH_16 = [11, 12, 13, 14, 16]
CHANGED_AT_400 = [(HOME_FIVE, 320), (WITH_16, 400)]
MINUTES = {15: 320, 16: 2560}


def spells(derived):
    return stints(derived, "home_players", "seconds")


def test_a_substitution_logged_twice_counts_once(source):
    derived = Game().at(400).sub(15, 16).at(330).sub(15, 16).derive(source)
    assert spells(derived) == CHANGED_AT_400
    assert remarks(derived) == [(player, "substitution_repaired", 1, None) for player in (15, 16)]


def test_a_substitution_that_never_happened_is_dropped(source):
    game = Game().at(400).sub(15, 16, happened=False).at(300).turnover(21).at(200).shot(15)
    assert spells(game.derive(source, game.box_score({}))) == [(HOME_FIVE, 720)]


def test_it_is_not_dropped_if_a_missing_return_would_explain_as_much(source):
    game = Game().at(400).sub(15, 16, happened=False).at(300).turnover(21).at(200).shot(15)
    assert "Player 15 makes plays from 3:20 of period 1" in problem(game.derive(source))


def test_minutes_show_that_the_return_is_what_is_missing(source):
    game = Game().at(600).sub(15, 16).at(500).turnover(21).at(300).turnover(11)
    game.sub(16, 15, logged=()).at(200).shot(15)
    derived = game.derive(source, game.box_score({15: 2580, 16: 300}))
    assert spells(derived) == [(HOME_FIVE, 120), (WITH_16, 300), (HOME_FIVE, 300)]


def test_the_wrong_player_named_as_leaving_is_put_right(source):
    game = Game().at(400).sub(14, 16, happened=False).sub(15, 16, logged=()).at(200).shot(14)
    assert spells(game.derive(source, game.box_score(MINUTES))) == CHANGED_AT_400


def test_a_missing_substitution_is_placed_by_the_minutes(source):
    game = Game().at(600).turnover(11).at(400).turnover(21).sub(15, 16, logged=()).at(200).shot(16)
    assert spells(game.derive(source, game.box_score(MINUTES))) == CHANGED_AT_400
    assert "6 players starting period 1 for team 1001" in problem(game.derive(source))


def test_an_entrant_whose_row_is_missing_is_found():
    game = Game().at(400).sub(15, 16).at(200).shot(16)
    events = game.events("livedata").filter(pl.col("kind") != "sub_in")
    assert spells(game.derive("livedata", events=events)) == CHANGED_AT_400


def test_a_player_who_leaves_with_no_replacement_quarantines():
    game = Game().at(400).sub(15, 16).at(300).sub(14, 17)
    events = game.events("livedata").filter(pl.col("kind") != "sub_in")
    reason = problem(game.derive("livedata", events=events))
    assert "do not leave five a side at 6:40 of period 1" in reason


def test_one_play_from_the_bench_is_only_recorded_if_the_minutes_agree(source):
    game = Game().at(410).shot(16).at(400).sub(15, 16)
    derived = game.derive(source, game.box_score(MINUTES))
    assert spells(derived) == CHANGED_AT_400
    assert remarks(derived) == [(16, "play_from_bench", 1, None)]
