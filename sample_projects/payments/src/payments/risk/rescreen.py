"""The nightly second look at held payments."""

from payments.errors import UpstreamTimeout
from payments.models import PaymentStore, State
from payments.risk.client import RiskQuery
from payments.risk.engine import RiskEngine, Verdict


def rescreen_held(store: PaymentStore, risk: RiskEngine) -> list[str]:
    """Release held payments whose risk has fallen, and return their ids.

    The queries run one after another, so a long queue takes most of the night.
    """
    released = []
    for payment in store.in_state(State.HELD):
        try:
            verdict = risk.assess(RiskQuery(payment.customer_id, payment.amount, "rescreen"))
        except UpstreamTimeout:
            continue
        if verdict is Verdict.ALLOW:
            payment.move_to(State.CAPTURED)
            released.append(payment.id)
    return released
