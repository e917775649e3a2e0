"""The package's only connection: one GET of a key set, from a URL that the program gave."""

import ipaddress
import time
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import urlsplit

from batchsig._envelopes.reading import MIB

_HEADERS = {"Accept": "application/json", "User-Agent": "batchsig"}  # Some hosts refuse urllib's.


def check_url(url: str) -> None:
    parts = urlsplit(url)
    if not parts.hostname or not (
        parts.scheme == "https" or (parts.scheme == "http" and _is_loopback(parts.hostname))
    ):
        raise ValueError("source must be an https URL, or an http one on loopback")
    # Parsers differ on which host such a URL names.
    if "@" in parts.netloc or not all("!" <= character <= "~" for character in url):
        raise ValueError("source cannot hold a user name, white space or characters beyond ASCII")
    if parts.port == 0:  # Asking raises, if the port is no number.
        raise ValueError("source cannot have the port 0")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _HttpsRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> urllib.request.Request | None:
        _, reply, *_, url = arguments
        reply.close()  # Or urllib would read its body, however long.
        if urlsplit(url).scheme != "https":
            raise ValueError("the server redirects to a URL that is not https")
        return super().redirect_request(*arguments)


def download(url: str, timeout: float) -> bytes:
    deadline = time.monotonic() + timeout
    # Through a proxy, a request for loopback would leave the machine.
    proxies: dict[str, str] | None = {} if _is_loopback(urlsplit(url).hostname or "") else None
    opener = urllib.request.build_opener(urllib.request.ProxyHandler(proxies), _HttpsRedirects)
    try:
        reply = opener.open(urllib.request.Request(url, headers=_HEADERS), timeout=timeout)
    except urllib.error.HTTPError as error:
        error.close()
        raise ValueError(f"the server answers with status {error.code}") from None
    body = bytearray()
    with reply:
        while part := reply.read1(MIB + 1 - len(body)):
            body += part
            if len(body) > MIB:
                raise ValueError("the reply is larger than 1 MiB")
            if time.monotonic() > deadline:
                raise TimeoutError("the reply is too slow")
    return bytes(body)
