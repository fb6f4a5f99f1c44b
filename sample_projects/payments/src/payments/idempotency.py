"""Do a piece of work once for each key. See docs/decisions/002-idempotency-keys.md."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from payments.errors import Conflict

KEEP_SECONDS = 48 * 3600


@dataclass
class Claim:
    fingerprint: str
    expires_at: float
    result: dict | None = None


class IdempotencyStore:
    """Remembers the result for each key, so that a duplicate request gets the first answer."""

    def __init__(self, clock=time.time):
        self._clock = clock
        self._claims: dict[str, Claim] = {}
        self._lock = threading.Lock()

    def run_once(self, key: str, fingerprint: str, work: Callable[[], dict]) -> dict:
        """Run `work` unless the key was seen. A failure frees the key, so that a retry can succeed."""
        with self._lock:
            claim = self._claims.get(key)
            if claim and claim.expires_at > self._clock():
                if claim.fingerprint != fingerprint:
                    raise Conflict(f"{key} was used with a different request")
                if claim.result is None:
                    raise Conflict(f"{key} is still being processed")
                return claim.result
            claim = self._claims[key] = Claim(fingerprint, self._clock() + KEEP_SECONDS)
        try:
            claim.result = work()
        except Exception:
            with self._lock:
                del self._claims[key]
            raise
        return claim.result
