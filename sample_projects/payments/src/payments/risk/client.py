"""Queries to the risk scoring service."""

from dataclasses import dataclass

from payments.money import Money
from payments.settings import RiskSettings
from payments.transport import Transport


@dataclass(frozen=True)
class RiskQuery:
    customer_id: str
    amount: Money
    stage: str  # "checkout", "capture" or "rescreen"

    def as_json(self) -> dict:
        return {
            "customer": self.customer_id,
            "amount": self.amount.minor,
            "currency": self.amount.currency,
            "stage": self.stage,
        }


@dataclass(frozen=True)
class RiskScore:
    value: int
    signals: tuple[str, ...] = ()


class RiskClient:
    """A synchronous client: one HTTP request for each risk query."""

    def __init__(self, transport: Transport, settings: RiskSettings):
        self._transport = transport
        self._settings = settings

    def score(self, query: RiskQuery) -> RiskScore:
        """Block until the service answers, or until every attempt has timed out."""
        reply = self._transport.call(self._settings, "/score", query.as_json())
        return RiskScore(reply["score"], tuple(reply.get("signals", ())))
