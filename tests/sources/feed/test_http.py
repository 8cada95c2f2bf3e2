import select
import socket
import ssl
import threading
from contextlib import closing, contextmanager
from socketserver import BaseRequestHandler, ThreadingTCPServer

import certifi
import httpx
import pytest
import trustme

from ratings.errors import RatingsError
from ratings.sources.feed.client import Feed, FeedError, Validators
from ratings.sources.feed.http import open_client
from ratings.sources.feed.paths import SCHEDULE
from tests.support.feed import FeedServer

DOCUMENTS = {SCHEDULE.name: b"{}"}


@pytest.fixture(autouse=True)
def no_exempt_hosts(monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)


def fetch(url):
    with closing(
        Feed([url], pause_seconds=0, timeout_seconds=30, attempts=1, retry_seconds=0)
    ) as feed:
        return feed.get(SCHEDULE.path, Validators(), bytes).data


@pytest.mark.parametrize("issuer", ["public", "private", "unknown"])
def test_a_private_authority_is_trusted_beside_the_public_ones(tmp_path, monkeypatch, issuer):
    authorities = {name: trustme.CA() for name in ("public", "private", "unknown")}
    for name, authority in authorities.items():
        authority.cert_pem.write_to_path(tmp_path / name)
    monkeypatch.setattr(certifi, "where", lambda: str(tmp_path / "public"))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "private"))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authorities[issuer].issue_cert("127.0.0.1").configure_cert(context)
    server = FeedServer(DOCUMENTS)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        url = server.url.replace("http:", "https:")
        if issuer == "unknown":
            with pytest.raises(FeedError, match="certificate"):
                fetch(url)
        else:
            assert fetch(url) == b"{}"


class Socks(BaseRequestHandler):
    """SOCKS5 to a port of this machine."""

    def handle(self):
        client = self.request
        client.recv(3)
        client.sendall(b"\5\0")
        port = int.from_bytes(client.recv(10)[-2:])
        self.server.ports.append(port)
        with socket.create_connection(("127.0.0.1", port)) as target:
            client.sendall(b"\5\0\0\1" + bytes(6))
            while data := (ready := select.select([client, target], [], [])[0][0]).recv(4096):
                (target if ready is client else client).sendall(data)


class NotSocks(BaseRequestHandler):
    def handle(self):
        self.request.recv(3)
        self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


class Silent(BaseRequestHandler):
    def handle(self):
        self.request.recv(3)
        select.select([self.request], [], [], 20)


@contextmanager
def proxy(handler, monkeypatch):
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.ports = []
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.server_address[1]}")
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


def test_requests_go_through_a_socks_proxy(monkeypatch):
    with FeedServer(DOCUMENTS) as feed, proxy(Socks, monkeypatch) as socks:
        assert fetch(feed.url) == b"{}"
    assert socks.ports == [feed.server_port]


def test_a_proxy_that_speaks_no_socks_is_an_outage(monkeypatch):
    with (
        FeedServer(DOCUMENTS) as feed,
        proxy(NotSocks, monkeypatch),
        pytest.raises(FeedError, match="did not arrive"),
    ):
        fetch(feed.url)


def test_a_silent_socks_proxy_times_out(monkeypatch):
    with (
        FeedServer(DOCUMENTS) as feed,
        proxy(Silent, monkeypatch),
        open_client(0.2) as client,
        pytest.raises(httpx.ReadTimeout),
    ):
        client.get(feed.url)


@pytest.mark.parametrize("url", ["socks4://me:hunter2@127.0.0.1:1", "127.0.0.1:99999", "http://["])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch, url):
    monkeypatch.setenv("ALL_PROXY", url)
    with FeedServer(DOCUMENTS) as feed, pytest.raises(RatingsError, match="ALL_PROXY") as raised:
        fetch(feed.url)
    assert "hunter2" not in str(raised.value)
