"""Apply a payment callback to the payment and the ledger."""

import logging
import time
from dataclasses import dataclass

from payments.callbacks.events import CallbackEvent, parse_event
from payments.callbacks.signature import check_hmac
from payments.errors import PaymentError
from payments.ledger.book import Ledger
from payments.models import Payment, PaymentStore, State
from payments.outbox import Outbox
from payments.risk.client import RiskQuery
from payments.risk.engine import RiskEngine, Verdict
from payments.settings import CallbackSettings

log = logging.getLogger(__name__)


@dataclass
class CallbackHandler:
    store: PaymentStore
    ledger: Ledger
    risk: RiskEngine
    outbox: Outbox
    settings: CallbackSettings
    signing_key: bytes

    def handle(self, body: bytes, signature: str) -> dict:
        """Verify and apply one delivery of a payment callback."""
        started = time.time()
        tolerance = self.settings.signature_tolerance_seconds
        check_hmac(self.signing_key, body, signature, started, tolerance)
        event = parse_event(body)
        log.info("received event=%s payment=%s", event.event_id, event.payment_id)
        reply = self._apply(event)
        elapsed = time.time() - started
        if elapsed > self.settings.deadline_seconds:
            log.error("callback deadline exceeded event=%s elapsed=%.1fs", event.event_id, elapsed)
        return reply

    def _apply(self, event: CallbackEvent) -> dict:
        payment = self.store.get(event.payment_id)
        if event.amount != payment.amount:
            raise PaymentError(f"the amount of {event.event_id} differs from the payment's")
        if event.type == "payment.succeeded":
            self._capture(payment)
        else:
            payment.move_to(State.FAILED)
        self.outbox.add(payment.order_id, payment.state)
        return {"id": payment.id, "state": payment.state}

    def _capture(self, payment: Payment) -> None:
        # The money has moved by now, so a bad verdict holds the order rather than failing it.
        verdict = self.risk.assess(RiskQuery(payment.customer_id, payment.amount, "capture"))
        payment.move_to(State.CAPTURED if verdict is Verdict.ALLOW else State.HELD)
        # Depends on Ledger.record_capture, which posts again each time that it is called.
        self.ledger.record_capture(payment.id, payment.amount)
