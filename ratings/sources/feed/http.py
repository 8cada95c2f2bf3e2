"""An HTTP client with the environment's proxies and certificate authorities."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

import httpx
from socksio import SOCKSError

from ...errors import RatingsError

# httpx lets the errors of a SOCKS handshake through.
REQUEST_ERRORS = (httpx.RequestError, SOCKSError)


def open_client(timeout_seconds: float, headers: Mapping[str, str] | None = None) -> httpx.Client:
    # Left to itself, httpx would trust SSL_CERT_FILE in place of the public authorities.
    authorities = httpx.create_ssl_context(trust_env=False)
    authorities.load_default_certs()

    def limit_handshake(event: str, details: dict[str, Any]) -> None:
        """httpx reads a SOCKS proxy's greeting with no timeout."""
        if event == "socks.setup_socks5_connection.started":
            stream = details["stream"]
            stream.read = partial(stream.read, timeout=timeout_seconds)

    hooks = {"request": [lambda request: request.extensions.update(trace=limit_handshake)]}
    try:
        for scheme, proxy in getproxies().items():
            if scheme in ("http", "https", "all"):
                # Raises for a port over 65535, which httpx would dial as another.
                _ = urlsplit(proxy if "//" in proxy else f"//{proxy}").port
        return httpx.Client(
            headers=headers, timeout=timeout_seconds, verify=authorities, event_hooks=hooks
        )
    except (ValueError, httpx.InvalidURL):  # Its text may hold the proxy's password.
        raise RatingsError(
            "A proxy in the environment cannot be used. Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY "
            "and NO_PROXY: a proxy is like http://host:3128 or socks5://host:1080."
        ) from None
