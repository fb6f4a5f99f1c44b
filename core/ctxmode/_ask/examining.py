"""Puts the prompts of an evaluation to a model."""

from ctxmode._ask.calling import Call
from ctxmode._ask.endpoint import Endpoint
from ctxmode._engine.packed import Packed


class Examiner:
    """After a failed call it makes no more, and the answers so far are still reported."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._answered = endpoint.steady(), 0
        self.failures: list[str] = []

    def answer(self, packed: Packed) -> str | None:
        """The model's answer, or None if it could not be had."""
        if self.failures:
            return None
        reply = Call(self._endpoint).run(packed.messages())
        if reply.failure:
            self.failures.append(f"{reply.failure} Asking stopped after {self._answered} answers.")
            return None
        self._answered += 1
        return reply.text
