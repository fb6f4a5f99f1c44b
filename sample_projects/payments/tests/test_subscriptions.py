from datetime import date

import pytest
from payments.money import Money
from payments.subscriptions import Subscription, renew_due


@pytest.fixture
def plan():
    return Subscription("sub1", "c1", Money(900, "EUR"), date(2025, 1, 31))


def test_plan_returns_to_the_31st_after_february(shop, plan):
    assert renew_due([plan], shop.app.checkout, date(2025, 2, 27)) == []
    assert renew_due([plan], shop.app.checkout, date(2025, 2, 28)) == ["sub1"]
    assert plan.due == date(2025, 3, 31)


def test_plan_lapses_after_four_declines(shop, plan):
    shop.score = 99
    attempts = []
    while plan.next_attempt:
        attempts.append(plan.next_attempt.day)
        renew_due([plan], shop.app.checkout, plan.next_attempt)
    assert attempts == [28, 1, 3, 7]


def test_outage_uses_up_no_retry(shop, plan):
    shop.timeouts = 3
    assert renew_due([plan], shop.app.checkout, plan.due) == []
    assert plan.declines == 0


def test_cancelling_returns_the_unused_days(plan):
    assert plan.unused_value(date(2025, 2, 14)) == Money(450, "EUR")
    assert plan.unused_value(date(2025, 2, 27)) == Money(33, "EUR")
    assert plan.unused_value(date(2025, 3, 5)) == Money(0, "EUR")
