import gzip
import time
from contextlib import ExitStack, closing
from email.utils import formatdate

import pytest

from ratings.demo_league.season import Season
from ratings.errors import RatingsError
from ratings.sources.feed import client
from ratings.sources.feed.client import Feed, FeedError, NotThere, Validators
from ratings.sources.feed.paths import box_score
from tests.support import feed as faults
from tests.support.feed import FeedServer, reply

DOCUMENTS = dict(Season(teams=2, games=2).documents())
FILE, OTHER, ABSENT = map(box_score, ["0022400001", "0022400002", "0022400003"])
NOTHING_HELD = Validators()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def server(stack):
    return stack.enter_context(FeedServer(DOCUMENTS))


@pytest.fixture
def mirror(stack):
    return stack.enter_context(FeedServer(DOCUMENTS))


@pytest.fixture
def connect(stack):
    def connect(*servers, **changes):
        settings = {"pause_seconds": 0, "timeout_seconds": 30, "attempts": 3, "retry_seconds": 0}
        urls = [getattr(server, "url", server) for server in servers]
        return stack.enter_context(closing(Feed(urls, **settings | changes)))

    return connect


@pytest.fixture
def sleeps(monkeypatch):
    """The waits that were asked for, which take no time."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def get(feed, file=FILE, held=NOTHING_HELD):
    return feed.get(file.path, held, file.check)


@pytest.mark.parametrize("compress", [False, True])
def test_a_file_arrives_byte_for_byte(server, connect, compress):
    server.compress = compress
    assert get(connect(server.url + "/")).data == DOCUMENTS[FILE.name]


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified"])
def test_a_held_file_is_sent_again_only_when_it_changes(server, connect, validator):
    server.validators = [validator]
    feed = connect(server)
    held = get(feed).validators
    assert get(feed, held=held).content is None
    server.edit(FILE.name, lambda box: box["game"].update(attendance=1))
    assert b"attendance" in get(feed, held=held).data
    assert [status for _, status in server.answers] == [200, 304, 200]


@pytest.mark.parametrize("fault", [faults.not_there, reply(404, faults.PAGE, "text/html")])
def test_a_file_that_is_not_there_is_neither_retried_nor_a_refusal(server, connect, fault):
    server.fail(FILE.name, fault)
    feed = connect(server)
    with pytest.raises(NotThere):
        get(feed)
    assert get(feed, OTHER).content.finished
    assert server.asked() == [FILE.name, OTHER.name]
    assert feed.complaint() is None


REFUSALS = {
    "403 page": faults.refused,
    "200 page": faults.refused_as_200,
    "403 XHTML": reply(403, b'<?xml version="1.0"?><html>No</html>'),
    "bare 403": reply(403),
    "a long Retry-After": reply(429, Retry_After="3600"),
}


@pytest.mark.parametrize("refusal", REFUSALS.values(), ids=REFUSALS)
def test_a_host_that_refuses_is_asked_once_and_the_next_takes_over(
    server, mirror, connect, refusal
):
    server.fail("*", refusal)
    feed = connect(server, mirror)
    assert [get(feed, file).data for file in (FILE, OTHER)] == [
        DOCUMENTS[FILE.name],
        DOCUMENTS[OTHER.name],
    ]
    with pytest.raises(NotThere):
        get(feed, ABSENT)
    assert server.asked() == [FILE.name]
    assert feed.complaint() is None


def test_refused_everywhere_it_stops_and_advises_without_showing_the_url(server, mirror, connect):
    server.fail("*", faults.refused)
    mirror.fail("*", faults.refused_as_200)
    feed = connect(server.url.replace("//", "//me:hunter2@") + "/token", mirror)
    for file in (FILE, OTHER):
        with pytest.raises(FeedError) as caught:
            get(feed, file)
        assert not isinstance(caught.value, NotThere)
    assert server.asked() == mirror.asked() == [FILE.name]
    complaint = feed.complaint()
    assert "refused" in complaint and "feed.base_urls" in complaint and "127.0.0.1" in complaint
    assert "hunter2" not in complaint and "token" not in complaint


def test_a_closed_bucket_does_not_pass_a_refusal_off_as_a_missing_game(server, mirror, connect):
    server.fail("*", faults.refused)
    mirror.fail("*", faults.not_there)
    feed = connect(server, mirror)
    with pytest.raises(FeedError, match="refused"):
        get(feed)
    assert "refused" in feed.complaint()


def test_a_file_that_one_host_lacks_may_be_on_the_next(server, mirror, connect):
    server.fail("*", faults.not_there)
    assert get(connect(server, mirror)).data == DOCUMENTS[FILE.name]


PASSING = {
    "503": faults.down,
    "429": reply(429),
    "hang-up": faults.hang_up,
    "cut short": faults.truncated,
    "cut short, length and all": reply(200, DOCUMENTS[FILE.name][:999]),
    "blank": reply(200),
    "empty object": reply(200, b"{}"),
    "another game": reply(200, DOCUMENTS[OTHER.name]),
    "another kind": reply(200, DOCUMENTS["playbyplay_0022400001.json"]),
    "bad gzip": reply(200, b"plain", Content_Encoding="gzip"),
    "304 out of the blue": reply(304),
    "nonsense Retry-After": reply(503, Retry_After="soon"),
}


@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
def test_a_fault_is_retried_but_not_for_ever(server, connect, fault):
    server.fail("*", fault, times=5)
    with pytest.raises(FeedError):
        get(connect(server))
    assert len(server.asked()) == 3
    assert get(connect(server)).data == DOCUMENTS[FILE.name]
    assert len(server.asked()) == 3


@pytest.mark.parametrize("fault", [faults.hang, faults.drip])
def test_a_reply_that_never_ends_times_out(server, connect, fault):
    server.fail("*", fault)
    with pytest.raises(FeedError, match="timed out"):
        get(connect(server, timeout_seconds=0.2, attempts=1))


@pytest.mark.parametrize(
    "fault", [faults.endless, reply(200, gzip.compress(b" " * 2**21), Content_Encoding="gzip")]
)
def test_an_oversized_reply_is_dropped_and_not_retried(server, connect, fault, monkeypatch):
    monkeypatch.setattr(client, "MAX_REPLY_MB", 1)
    server.fail(FILE.name, fault)
    feed = connect(server)
    with pytest.raises(FeedError, match="larger than 1 MB"):
        get(feed)
    assert get(feed, OTHER).content.finished
    assert server.asked() == [FILE.name, OTHER.name]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(server, connect, sleeps, as_date):
    when = formatdate(time.time() + 100, usegmt=True) if as_date else "100"
    server.fail("*", reply(429, Retry_After=when), times=1)
    assert get(connect(server)).content.finished
    assert 80 < sum(sleeps) <= 100


def test_throttling_that_lasts_is_a_refusal(server, connect):
    server.fail("*", reply(429))
    feed = connect(server)
    for file in (FILE, OTHER):
        with pytest.raises(FeedError):
            get(feed, file)
    assert server.asked() == [FILE.name] * 3
    assert "refused" in feed.complaint()


def test_there_is_a_pause_between_requests(server, connect, sleeps):
    feed = connect(server, pause_seconds=100)
    get(feed)
    assert sum(sleeps) == 0
    get(feed, OTHER)
    assert 80 < sum(sleeps) <= 100


@pytest.mark.parametrize(
    ("fault", "files"), [(faults.down, client.MAX_UNANSWERED), (reply(200), client.MAX_FAILURES)]
)
def test_a_host_that_keeps_failing_is_given_up(server, connect, fault, files):
    server.fail("*", fault)
    feed = connect(server, attempts=1)
    for _ in range(50):
        with pytest.raises(FeedError):
            get(feed)
    assert len(server.asked()) == files
    assert "is down" in feed.complaint()


def test_a_host_that_is_down_does_not_delay_every_file(server, mirror, connect):
    server.fail("*", faults.down)
    feed = connect(server, mirror)
    assert get(feed).content and get(feed, OTHER).content
    assert server.asked() == [FILE.name] * 3


def test_a_malformed_base_url_is_the_users_mistake(connect):
    with pytest.raises(RatingsError, match="bad host name or port"):
        connect("http://127.0.0.1:port/json")
