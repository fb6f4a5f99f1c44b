"""Turn risk scores into verdicts."""

import logging
from enum import StrEnum

from payments.risk.client import RiskClient, RiskQuery
from payments.risk.velocity import VelocityLimit
from payments.settings import RiskSettings

log = logging.getLogger(__name__)


class Verdict(StrEnum):
    ALLOW = "allow"
    REVIEW = "review"
    DENY = "deny"


class RiskEngine:
    def __init__(self, client: RiskClient, velocity: VelocityLimit, settings: RiskSettings):
        self._client = client
        self._velocity = velocity
        self._settings = settings

    def assess(self, query: RiskQuery) -> Verdict:
        """Judge one risk query. The local rule goes first, because it costs no request."""
        if query.stage == "checkout" and self._velocity.exceeded(query.customer_id):
            return Verdict.DENY
        # 依赖 RiskClient.score：同步调用，风控服务变慢时调用方会一直等。
        score = self._client.score(query)
        log.info("scored stage=%s score=%d", query.stage, score.value)
        return self.verdict_for(score.value)

    def verdict_for(self, score: int) -> Verdict:
        if score >= self._settings.deny_from:
            return Verdict.DENY
        return Verdict.REVIEW if score >= self._settings.review_from else Verdict.ALLOW
