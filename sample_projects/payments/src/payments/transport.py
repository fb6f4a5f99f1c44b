"""JSON over HTTP, with retries. Both the gateway and the risk client call through here."""

import json
import logging
import time
from urllib.error import URLError
from urllib.request import Request, urlopen

from payments.errors import UpstreamTimeout
from payments.settings import Upstream

log = logging.getLogger(__name__)
FIRST_BACKOFF_SECONDS = 0.2


def post_json(url: str, body: dict, timeout: float) -> dict:
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    try:
        with urlopen(request, timeout=timeout) as response:
            return json.load(response)
    except URLError as error:
        if isinstance(error.reason, TimeoutError):
            raise error.reason from None
        raise


class Transport:
    def __init__(self, send=post_json, sleep=time.sleep):
        self._send = send
        self._sleep = sleep

    def call(self, upstream: Upstream, path: str, body: dict) -> dict:
        """Post, and retry after a timeout. Each attempt gets the whole timeout, and the backoff doubles."""
        for attempt in range(1, upstream.attempts + 1):
            try:
                return self._send(upstream.url + path, body, upstream.timeout_seconds)
            except TimeoutError:
                log.warning("timeout path=%s attempt=%d/%d", path, attempt, upstream.attempts)
                if attempt < upstream.attempts:
                    self._sleep(FIRST_BACKOFF_SECONDS * 2 ** (attempt - 1))
        raise UpstreamTimeout(f"{path} timed out after {upstream.attempts} attempts")
