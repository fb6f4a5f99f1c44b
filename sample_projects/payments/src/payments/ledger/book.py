"""An append-only, double-entry ledger."""

from dataclasses import dataclass

from payments.money import Money

PROVIDER = "assets:provider"
SALES = "income:sales"
FEES = "expenses:fees"
FEE_BASIS_POINTS = 60


@dataclass(frozen=True)
class Entry:
    reference: str
    debit: str
    credit: str
    amount: Money


class Ledger:
    def __init__(self):
        self.entries: list[Entry] = []

    def record_capture(self, payment_id: str, amount: Money) -> None:
        """Post the sale, and the fee that the provider keeps."""
        self.entries.append(Entry(payment_id, PROVIDER, SALES, amount))
        self.entries.append(Entry(payment_id, FEES, PROVIDER, amount.share(FEE_BASIS_POINTS)))

    def record_refund(self, payment_id: str, amount: Money) -> None:
        """Reverse part of a sale. The provider does not return its fee."""
        self.entries.append(Entry(payment_id, SALES, PROVIDER, amount))

    def balance(self, account: str, currency: str) -> Money:
        """Debits less credits."""
        entries = [entry for entry in self.entries if entry.amount.currency == currency]
        debits = sum(entry.amount.minor for entry in entries if entry.debit == account)
        credits = sum(entry.amount.minor for entry in entries if entry.credit == account)
        return Money(debits - credits, currency)
