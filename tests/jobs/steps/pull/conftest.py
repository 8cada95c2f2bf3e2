import pytest

from tests.support.feed import FeedServer
from tests.support.pulls import DOCUMENTS, Service


@pytest.fixture
def feed():
    with FeedServer(DOCUMENTS) as feed:
        yield feed


@pytest.fixture
def service(tmp_path, feed):
    return Service(tmp_path / "home", feed)
