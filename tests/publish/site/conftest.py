import os
import shutil
from pathlib import Path

import pytest

from ratings.warehouse.connection import connect
from tests.support.site import rendered


@pytest.fixture(scope="session")
def published(request, make_once):
    """A database and its site: the demo's, or those of the home named by SITE_TEST_HOME."""
    home = Path(os.environ.get("SITE_TEST_HOME") or request.getfixturevalue("demo_home"))

    def build(folder):
        folder.mkdir()
        shutil.copy(home / "ratings.duckdb", folder)
        with connect(folder / "ratings.duckdb") as con:
            rendered(con, folder / "site")

    return make_once("published-site", build)


@pytest.fixture(scope="session")
def site(published):
    return published / "site"


@pytest.fixture
def con(published, tmp_path):
    """A copy of the site's database, free to be changed."""
    with connect(Path(shutil.copy(published / "ratings.duckdb", tmp_path))) as con:
        yield con
