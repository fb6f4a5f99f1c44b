"""A local limit on how often one customer may try to pay."""

import time
from collections import defaultdict, deque


class VelocityLimit:
    """滑动窗口计数：同一客户十分钟内最多下单五次，用来挡住盗卡试刷。"""

    def __init__(self, limit: int = 5, window_seconds: int = 600, clock=time.time):
        self._limit = limit
        self._window = window_seconds
        self._clock = clock
        self._attempts: dict[str, deque[float]] = defaultdict(deque)

    def exceeded(self, customer_id: str) -> bool:
        """Count this attempt, and say whether it is one too many."""
        now = self._clock()
        attempts = self._attempts[customer_id]
        while attempts and attempts[0] <= now - self._window:
            attempts.popleft()
        attempts.append(now)
        return len(attempts) > self._limit
