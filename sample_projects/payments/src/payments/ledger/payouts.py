"""Move our balance from the provider to the bank."""

from datetime import date, timedelta

from payments.errors import Conflict
from payments.ledger.book import PROVIDER, Entry, Ledger
from payments.money import Money

BANK = "assets:bank"
RESERVE_BASIS_POINTS = 500
SMALLEST_PAYOUT = {"CNY": 50_000, "EUR": 10_000, "JPY": 15_000, "USD": 10_000}


def arrival_day(requested: date, holidays: frozenset[date] = frozenset()) -> date:
    """The bank credits a payout on the second working day after the request."""
    day, working_days = requested, 0
    while working_days < 2:
        day += timedelta(days=1)
        if day.weekday() < 5 and day not in holidays:
            working_days += 1
    return day


def available(ledger: Ledger, currency: str) -> Money:
    """The balance, less the reserve that the provider keeps against chargebacks."""
    balance = ledger.balance(PROVIDER, currency)
    return balance - balance.share(RESERVE_BASIS_POINTS)


def record_payout(ledger: Ledger, currency: str, today: date) -> Money:
    """Post the day's payout. The bank charges for each transfer, so small balances wait."""
    reference = f"payout-{currency}-{today.isoformat()}"
    if any(entry.reference == reference for entry in ledger.entries):
        raise Conflict(f"{reference} is already posted")
    amount = available(ledger, currency)
    if amount.minor < SMALLEST_PAYOUT[currency]:
        return Money(0, currency)
    ledger.entries.append(Entry(reference, BANK, PROVIDER, amount))
    return amount
