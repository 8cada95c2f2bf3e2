import pytest

from tests.support.games import AWAY, HOME, Game, stints

# Each case begins with the home side's ball, and is followed by an away miss that the period ends.
ONE_EACH = {
    "basket": lambda g: g.shot(11),
    "turnover": lambda g: g.turnover(11, steal=21),
    "offensive foul": lambda g: g.foul(11, on=21, kind="offensive").turnover(11),
    "second chance": lambda g: g.miss(11).rebound(12).shot(12),
    "team rebounds": lambda g: g.miss(11).rebound(HOME).miss(12).rebound(AWAY),
    "and-one": lambda g: g.shot(11).foul(21, on=11, kind="shooting").free_throw(11),
    "missed and-one put back": lambda g: (
        g.shot(11).foul(21, on=11).free_throw(11, made=False).rebound(12).shot(12)
    ),
    "dead-ball rebound given to the wrong team": lambda g: (
        g.foul(21, on=11).free_throw(11, 1, 2, made=False).rebound(AWAY).free_throw(11, 2, 2)
    ),
    "own technical": lambda g: g.miss(11).rebound(12).technical(11, 21).shot(11),
    "flagrant": lambda g: g.foul(21, 11, "flagrant").free_throws(11, "flagrant").shot(11),
    "clear path": lambda g: g.foul(21, 11, "clear-path").free_throws(11, "clear-path").shot(11),
    "take foul": lambda g: g.foul(21, 11, "transition take").free_throw(11).shot(11),
    "away from play": lambda g: g.foul(21, 11, "away-from-play").free_throw(11).shot(11),
    "lane violation ends a trip": lambda g: (
        g.foul(21, on=11).free_throw(11, 1, 2).lane_violation(12).turnover(12)
    ),
    "lane violation retakes a shot": lambda g: (
        g.foul(21, on=11).free_throw(11, 1, 2).lane_violation(22).free_throw(11, 2, 2)
    ),
    "held ball kept": lambda g: g.miss(11).rebound(12).jump_ball(12, 22, to=13).shot(13),
    "replay": lambda g: g.shot(11).replay(),
    "rebound missing": lambda g: g.miss(11),
    "rebound before its miss": lambda g: g.miss(11).rebound(12).rebound(21).miss(12),
}  # fmt: skip


def possessions(game, source):
    return stints(game.derive(source), "home_possessions", "away_possessions")


@pytest.mark.parametrize("case", ONE_EACH)
def test_one_possession_each(source, case):
    game = ONE_EACH[case](Game("0022300001").at(400)).at(380).miss(21)
    assert possessions(game, source) == [(1, 1)]


@pytest.mark.parametrize(("clock", "away"), [(3, 1), (2.9, 0), (0, 0)])
def test_the_ball_counts_only_if_gained_with_three_seconds_left(source, clock, away):
    assert possessions(Game().at(clock).shot(11), source) == [(1, away)]
    assert possessions(Game().at(9).miss(11).at(clock).rebound(21), source) == [(1, away)]


@pytest.mark.parametrize(("made", "away"), [(True, 1), (False, 0)])
def test_a_last_second_shot_is_a_possession_if_it_scores(source, made, away):
    assert possessions(Game().at(1).shot(11).at(0).shot(21, 3, made), source) == [(1, away)]


def test_a_possession_goes_to_the_stint_in_which_it_ends(source):
    game = Game().at(400).miss(11).rebound(HOME).sub(15, 16).at(390).shot(16).at(100).sub(25, 26)
    assert possessions(game, source) == [(0, 0), (1, 0), (0, 1)]


def test_a_team_heave_is_a_possession_and_nobodys_shot():
    game = Game().at(4).shot(11).at(0.5).action("heave", AWAY).rebound(AWAY)
    derived = game.derive("livedata")
    assert stints(derived, "home_possessions", "away_possessions", "away_fg3a") == [(1, 1, 0)]
    assert derived.player_games["fg3a"].sum() == 0
