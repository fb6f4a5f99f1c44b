"""A dispute, its evidence and its due date. See docs/disputes.md."""

from dataclasses import dataclass, field
from datetime import date, timedelta

DAYS_TO_ANSWER = 14
EVIDENCE_NEEDED = {
    "not_received": {"tracking_number", "delivery_receipt"},
    "not_as_described": {"product_page", "customer_messages"},
    "unauthorised": {"authentication_result", "delivery_receipt"},
}


@dataclass
class Dispute:
    payment_id: str
    reason: str
    opened: date
    evidence: dict[str, str] = field(default_factory=dict)

    @property
    def due(self) -> date:
        return self.opened + timedelta(days=DAYS_TO_ANSWER)

    def missing_evidence(self) -> set[str]:
        return EVIDENCE_NEEDED[self.reason] - self.evidence.keys()


def needing_attention(disputes: list[Dispute], today: date) -> list[Dispute]:
    """Incomplete disputes that can still be answered, the most urgent first."""
    waiting = [dispute for dispute in disputes if dispute.missing_evidence() and dispute.due >= today]
    return sorted(waiting, key=lambda dispute: dispute.due)
