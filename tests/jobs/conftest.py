import shutil

import pytest

from ratings.jobs.runtime.home import Home
from tests.support.homes import ratings
from tests.support.small_home import add_day


@pytest.fixture
def small_home(make_once, tmp_path):
    """Published and backed up through the first day, with the second loaded but not yet rated."""

    def build(folder):
        add_day(folder / "home", 0)
        ratings(folder / "home", "run", "--offline")
        add_day(folder / "home", 1)

    made = make_once("small-home", build)
    return Home(shutil.copytree(made / "home", tmp_path / "home", symlinks=True))
