"""Messages that tell the shop when an order may ship."""

from collections import deque
from collections.abc import Callable


class Outbox:
    """Queues messages, so that a slow shop never delays our answer to the provider."""

    def __init__(self):
        self.waiting: deque[dict] = deque()

    def add(self, order_id: str, state: str) -> None:
        self.waiting.append({"order_id": order_id, "state": state})

    def flush(self, deliver: Callable[[dict], None]) -> int:
        """Deliver in order, and stop at the first failure so that none overtakes another."""
        delivered = 0
        while self.waiting:
            try:
                deliver(self.waiting[0])
            except OSError:
                break
            self.waiting.popleft()
            delivered += 1
        return delivered
