from datetime import date

import pytest
from payments.errors import Conflict
from payments.ledger.book import Ledger
from payments.ledger.payouts import arrival_day, record_payout
from payments.money import Money

FRIDAY = date(2025, 5, 16)


def test_payout_skips_weekends_and_holidays():
    assert arrival_day(FRIDAY) == date(2025, 5, 20)
    assert arrival_day(FRIDAY, frozenset({date(2025, 5, 19)})) == date(2025, 5, 21)


def test_payout_keeps_the_reserve_and_happens_once_a_day():
    ledger = Ledger()
    ledger.record_capture("pay_1", Money(100_000, "EUR"))
    assert record_payout(ledger, "EUR", FRIDAY) == Money(94_430, "EUR")
    with pytest.raises(Conflict):
        record_payout(ledger, "EUR", FRIDAY)
