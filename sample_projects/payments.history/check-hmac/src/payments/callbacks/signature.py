"""Proof that a callback came from the provider."""

import hashlib
import hmac

from payments.errors import BadSignature


def sign(key: bytes, body: bytes, timestamp: int) -> str:
    digest = hmac.new(key, b"%d.%b" % (timestamp, body), hashlib.sha256).hexdigest()
    return f"{timestamp},{digest}"


def check_hmac(key: bytes, body: bytes, header: str, now: float, tolerance: int) -> None:
    """Refuse a forged body, and a real one that is replayed much later."""
    timestamp = header.partition(",")[0]
    if not timestamp.isdecimal() or abs(now - int(timestamp)) > tolerance:
        raise BadSignature("the signature is missing or too old")
    if not hmac.compare_digest(sign(key, body, int(timestamp)).encode(), header.encode()):
        raise BadSignature("the signature does not match")
