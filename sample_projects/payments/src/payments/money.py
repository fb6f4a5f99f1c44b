"""Amounts as whole minor units. See docs/decisions/001-integer-money.md."""

from dataclasses import dataclass

from payments.errors import PaymentError

DECIMALS = {"CNY": 2, "EUR": 2, "JPY": 0, "USD": 2}


@dataclass(frozen=True)
class Money:
    minor: int
    currency: str

    def __post_init__(self):
        if type(self.minor) is not int:
            raise PaymentError("an amount is a whole number of minor units")
        if self.currency not in DECIMALS:
            raise PaymentError(f"unsupported currency {self.currency}")

    def __add__(self, other: "Money") -> "Money":
        if other.currency != self.currency:
            raise PaymentError(f"cannot mix {self.currency} and {other.currency}")
        return Money(self.minor + other.minor, self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return self + Money(-other.minor, other.currency)

    def share(self, basis_points: int) -> "Money":
        """A fraction of the amount, rounded half up, as the provider rounds its fees."""
        return Money((self.minor * basis_points + 5_000) // 10_000, self.currency)
