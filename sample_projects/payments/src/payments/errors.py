"""Failures that the API reports, each with its HTTP status."""


class PaymentError(Exception):
    status = 400


class BadSignature(PaymentError):
    status = 401


class Declined(PaymentError):
    status = 402


class NotFound(PaymentError):
    status = 404


class Conflict(PaymentError):
    status = 409


class UpstreamTimeout(PaymentError):
    """A service that we call did not answer in any attempt."""

    status = 504
