"""The provider's API: charges and refunds."""

from payments.errors import Declined
from payments.money import Money
from payments.settings import Upstream
from payments.transport import Transport

DECLINE_MESSAGES = {
    "insufficient_funds": "The account does not hold enough money.",
    "expired_card": "The card has expired.",
    "limit_exceeded": "The amount is over the card's limit.",
}


class Gateway:
    def __init__(self, transport: Transport, settings: Upstream):
        self._transport = transport
        self._settings = settings

    def charge(self, order_id: str, amount: Money) -> str:
        """Start a charge and return its id. The provider makes one charge for each reference."""
        body = {"reference": order_id, "amount": amount.minor, "currency": amount.currency}
        return self._accepted("/charges", body)

    def refund(self, payment_id: str, amount: Money, reference: str) -> str:
        body = {"charge": payment_id, "amount": amount.minor, "reference": reference}
        return self._accepted("/refunds", body)

    def _accepted(self, path: str, body: dict) -> str:
        reply = self._transport.call(self._settings, path, body)
        if code := reply.get("decline_code"):
            raise Declined(DECLINE_MESSAGES.get(code, "The bank declined the request."))
        return reply["id"]
