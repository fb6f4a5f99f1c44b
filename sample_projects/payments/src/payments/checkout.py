"""Turn an order into a pending payment."""

import json

from payments.errors import Declined, PaymentError
from payments.gateway import Gateway
from payments.idempotency import IdempotencyStore
from payments.models import Payment, PaymentStore
from payments.money import Money
from payments.risk.client import RiskQuery
from payments.risk.engine import RiskEngine, Verdict


class Checkout:
    def __init__(self, store: PaymentStore, gateway: Gateway, risk: RiskEngine, keys: IdempotencyStore):
        self._store = store
        self._gateway = gateway
        self._risk = risk
        self._keys = keys

    def create_payment(self, idempotency_key: str, order: dict) -> dict:
        """Charge once, however often the shop repeats the request."""
        fingerprint = json.dumps(order, sort_keys=True)
        return self._keys.run_once(f"checkout:{idempotency_key}", fingerprint, lambda: self._charge(order))

    def _charge(self, order: dict) -> dict:
        amount = Money(order["amount"], order["currency"])
        if amount.minor < 1:
            raise PaymentError("the amount must be positive")
        # Depends on RiskEngine.assess: the customer waits for this query.
        if self._risk.assess(RiskQuery(order["customer_id"], amount, "checkout")) is Verdict.DENY:
            raise Declined("This payment cannot be accepted.")
        payment_id = self._gateway.charge(order["order_id"], amount)
        self._store.add(Payment(payment_id, order["order_id"], order["customer_id"], amount))
        return {"id": payment_id, "state": "pending"}
