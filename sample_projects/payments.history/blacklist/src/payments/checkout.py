"""Turn an order into a pending payment."""

from payments.errors import Declined
from payments.models import Payment
from payments.money import Money
from payments.risk.blacklist import BlacklistClient


class Checkout:
    def __init__(self, store, gateway, blacklist: BlacklistClient):
        self._store = store
        self._gateway = gateway
        self._blacklist = blacklist

    def create_payment(self, order: dict) -> dict:
        if self._blacklist.check_blacklist(order["customer_id"]):
            raise Declined("This payment cannot be accepted.")
        amount = Money(order["amount"], order["currency"])
        payment_id = self._gateway.charge(order["order_id"], amount)
        self._store.add(Payment(payment_id, order["order_id"], order["customer_id"], amount))
        return {"id": payment_id, "state": "pending"}
