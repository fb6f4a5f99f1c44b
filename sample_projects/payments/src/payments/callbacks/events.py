"""The body of a payment callback. See api/openapi.yaml."""

import json
from dataclasses import dataclass

from payments.errors import PaymentError
from payments.money import Money

EVENT_TYPES = ("payment.succeeded", "payment.failed")


@dataclass(frozen=True)
class CallbackEvent:
    event_id: str  # The same in every delivery of one event.
    type: str
    payment_id: str
    amount: Money


def parse_event(body: bytes) -> CallbackEvent:
    try:
        raw = json.loads(body)
        amount = Money(raw["amount"], raw["currency"])
        event = CallbackEvent(raw["event_id"], raw["type"], raw["payment_id"], amount)
    except (ValueError, KeyError, TypeError) as error:
        raise PaymentError("malformed callback event") from error
    if event.type not in EVENT_TYPES:
        raise PaymentError(f"unknown event type {event.type}")
    return event
