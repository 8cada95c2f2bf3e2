import polars as pl
import pytest

from tests.support.games import COACH, HOME_FIVE, Game, line, problem, remarks, stints

WITH_16 = [11, 12, 13, 14, 16]


def test_a_change_between_periods_is_found_whether_logged_or_not(source):
    derived = Game().period(2, changes=[(15, 16)]).derive(source)
    assert stints(derived, "home_players", "seconds", period=1) == [(HOME_FIVE, 720)]
    assert stints(derived, "home_players", "seconds", period=2) == [(WITH_16, 720)]
    assert [line(derived, player)["started"] for player in (15, 16)] == [True, False]


@pytest.mark.parametrize(
    "mention",
    [
        lambda game: game.shot(11, assist=15),
        lambda game: game.foul(21, on=15),
        lambda game: game.miss(21, block=15),
        lambda game: game.turnover(21, steal=15),
        lambda game: game.jump_ball(15, 21, to=22),
        lambda game: game.jump_ball(11, 21, to=15),
        lambda game: game.double_foul(21, 15),
        lambda game: game.foul(15, kind="three seconds"),
    ],
)
def test_any_mention_shows_a_starter(source, mention):
    game = mention(Game(silent=[15]).at(400))
    assert stints(game.derive(source), "home_players") == [(HOME_FIVE,)]


def test_technicals_and_ejections_of_the_bench_put_nobody_on_the_floor(source):
    game = Game().at(400).technical(17, shooter=21).ejection(17)
    derived = game.technical(COACH, shooter=21).ejection(COACH).derive(source)
    assert stints(derived, "home_players", "away_points") == [(HOME_FIVE, 2)]
    assert derived.player_games.height == 10


def test_livedata_carries_an_unmentioned_player_through_overtimes():
    game = Game().period(5, changes=[(15, 16)], silent=[16]).period(6, silent=[16, 14])
    derived = game.derive("livedata")
    assert stints(derived, "home_players", period=5) == [(WITH_16,)]
    assert stints(derived, "home_players", period=6) == [(WITH_16,)]
    assert remarks(derived) == []


def test_box_score_minutes_name_an_unmentioned_starter_even_against_the_previous_period():
    game = Game().period(5, changes=[(15, 16)], silent=[16])
    derived = game.derive("v2", game.box_score({15: 2880, 16: 300}))
    assert stints(derived, "home_players", period=5) == [(WITH_16,)]
    assert remarks(derived) == []


def test_minutes_owed_for_one_period_are_not_spent_on_two():
    game = Game().period(5, silent=[15]).period(6, changes=[(15, 16)], silent=[16])
    derived = game.derive("v2", game.box_score({15: 3180, 16: 300}))
    assert "4 players starting period 5" in problem(derived)


def test_the_box_score_names_an_unmentioned_starter_of_the_game(source):
    game = Game(silent=[15])
    box = game.box_score({15: None}, "box_score", starter=dict.fromkeys(HOME_FIVE, True))
    assert stints(game.derive(source, box), "home_players") == [(HOME_FIVE,)]


def test_with_no_box_score_a_clear_overtime_starter_is_assumed_and_said_to_be():
    derived = Game().period(5, silent=[15]).derive("v2")
    assert stints(derived, "home_players", period=5) == [(HOME_FIVE,)]
    assert remarks(derived) == [(15, "starter_assumed", 5, None)]


@pytest.mark.parametrize(
    ("game", "period"),
    [
        (lambda: Game().period(2, silent=[15]), 2),
        # Whoever ended regulation had played less than the man he replaced.
        (lambda: Game().period(4).at(60).sub(15, 16).period(5, silent=[16]), 5),
    ],
)
def test_with_no_evidence_nobody_is_guessed(game, period):
    derived = game().derive("v2")
    assert problem(derived) == (
        f"Its plays show 4 players starting period {period} for team 1001: "
        "player 11, player 12, player 13, player 14. "
        "Import the game's box score, or list all five in starters.csv."
    )
    assert derived.stints.is_empty()


def test_a_player_who_fouled_out_is_not_assumed_to_play_on():
    game = Game().period(4)
    for clock in range(600, 0, -100):
        game.at(clock).foul(15, on=21)
    game.period(5, changes=[(15, 16)], silent=[16])
    assert "4 players starting period 5" in problem(game.derive("v2"))


def test_a_starter_who_only_leaves_and_returns_within_a_second_is_found():
    game = Game().period(2, silent=[15]).at(300).sub(15, 16).sub(16, 15)
    assert stints(game.derive("v2"), "home_players", period=2) == [(HOME_FIVE,)]


def test_a_correction_settles_a_period():
    game = Game().period(2, changes=[(15, 16)], silent=[16])
    derived = game.derive("v2", starters=[(2, WITH_16)])
    assert stints(derived, "home_players", period=2) == [(WITH_16,)]


def test_a_correction_overrides_an_assumption():
    derived = Game().period(5, silent=[15]).derive("v2", starters=[(5, WITH_16)])
    assert stints(derived, "home_players", period=5) == [(WITH_16,)]
    assert remarks(derived) == []


@pytest.mark.parametrize(
    ("correction", "reason"),
    [
        ((2, WITH_16), "Player 15 makes plays from 11:59 of period 2"),
        ((7, HOME_FIVE), "starters.csv lists player 11 for team 1001 in period 7"),
        ((2, [11, 12, 13, 14, 25]), "starters.csv lists player 25 for team 1001"),
    ],
)
def test_a_correction_that_cannot_be_right_is_named(correction, reason):
    assert reason in problem(Game().derive("v2", starters=[correction]))


def test_a_game_quarantined_for_its_lineups_keeps_its_shots():
    derived = Game().period(2, silent=[15]).at(100).shot(21, 3).derive("v2")
    assert derived.statuses.select("status", "home_points", "away_points").row(0) == (
        "quarantined",
        2,
        3,
    )
    assert (line(derived, 21)["fg3m"], line(derived, 11)["fg2m"]) == (1, 1)
    on_court = derived.player_games.select("seconds", "plus_minus", "offensive_possessions")
    assert on_court.select(pl.all().is_null().all()).row(0) == (True, True, True)
