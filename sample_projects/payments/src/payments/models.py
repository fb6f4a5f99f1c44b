"""A payment and the states that it moves through."""

from dataclasses import dataclass
from enum import StrEnum

from payments.errors import Conflict, NotFound
from payments.money import Money


class State(StrEnum):
    PENDING = "pending"
    HELD = "held"
    CAPTURED = "captured"
    FAILED = "failed"
    REFUNDED = "refunded"


NEXT_STATES = {
    State.PENDING: {State.HELD, State.CAPTURED, State.FAILED},
    State.HELD: {State.CAPTURED, State.REFUNDED},
    State.CAPTURED: {State.REFUNDED},
}


@dataclass
class Payment:
    id: str
    order_id: str
    customer_id: str
    amount: Money
    state: State = State.PENDING
    refunded_minor: int = 0

    def move_to(self, state: State) -> None:
        """Change state. Staying in the same state is allowed."""
        if state != self.state and state not in NEXT_STATES.get(self.state, ()):
            raise Conflict(f"{self.id} cannot go from {self.state} to {state}")
        self.state = state


class PaymentStore:
    """Payments by the provider's id."""

    def __init__(self):
        self._payments: dict[str, Payment] = {}

    def add(self, payment: Payment) -> None:
        self._payments[payment.id] = payment

    def get(self, payment_id: str) -> Payment:
        if payment_id not in self._payments:
            raise NotFound(f"no payment {payment_id}")
        return self._payments[payment_id]

    def in_state(self, *states: State) -> list[Payment]:
        return [payment for payment in self._payments.values() if payment.state in states]
