import sys
from itertools import count

from ratings.jobs.runtime import progress


def test_a_log_gets_a_line_now_and_then_and_none_for_short_work(capsys, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", count().__next__)  # a second for each item
    assert list(progress.track(range(5), "Pulling")) == list(range(5))
    assert capsys.readouterr() == ("", "")
    assert list(progress.track(range(25), "Pulling")) == list(range(25))
    assert capsys.readouterr() == ("", "Pulling: 9 of 25\nPulling: 19 of 25\n")


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress.track(range(3), "Pulling")) == [0, 1, 2]
    out, err = capsys.readouterr()
    assert out == "" and "Pulling" in err and "3/3" in err
