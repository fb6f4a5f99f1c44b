"""Full and partial refunds. 规则见 docs/zh/refunds.md。"""

from payments.errors import Conflict
from payments.gateway import Gateway
from payments.ledger.book import Ledger
from payments.models import PaymentStore, State
from payments.money import Money


class Refunds:
    def __init__(self, store: PaymentStore, gateway: Gateway, ledger: Ledger):
        self._store = store
        self._gateway = gateway
        self._ledger = ledger

    def refund(self, payment_id: str, minor: int) -> dict:
        """Return money to the customer, never more in total than was paid."""
        payment = self._store.get(payment_id)
        if payment.state not in (State.CAPTURED, State.HELD):
            raise Conflict(f"a {payment.state} payment cannot be refunded")
        left = payment.amount.minor - payment.refunded_minor
        if not 0 < minor <= left:
            raise Conflict(f"between 1 and {left} can be refunded")
        amount = Money(minor, payment.amount.currency)
        refund_id = self._gateway.refund(payment.id, amount, f"{payment.id}-{payment.refunded_minor}")
        payment.refunded_minor += minor
        self._ledger.record_refund(payment.id, amount)
        if minor == left:
            payment.move_to(State.REFUNDED)
        return {"id": refund_id, "left": left - minor}
