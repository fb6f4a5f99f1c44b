"""Monthly plans: when they renew, and what happens when a renewal is declined."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta

from payments.checkout import Checkout
from payments.errors import Declined, UpstreamTimeout
from payments.money import Money

# Days after the due date. Most declines are for lack of funds, which a payday cures.
RETRY_DAYS = (0, 1, 3, 7)


def add_months(start: date, months: int) -> date:
    """The same day of a later month, or that month's last day if it is shorter."""
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))


@dataclass
class Subscription:
    id: str
    customer_id: str
    price: Money
    started: date
    periods_billed: int = 1
    declines: int = 0

    @property
    def due(self) -> date:
        """Counted from the start, so a plan begun on the 31st returns to the 31st after February."""
        return add_months(self.started, self.periods_billed)

    @property
    def next_attempt(self) -> date | None:
        """None once every retry has been declined, and the plan has lapsed."""
        if self.declines >= len(RETRY_DAYS):
            return None
        return self.due + timedelta(days=RETRY_DAYS[self.declines])

    def unused_value(self, today: date) -> Money:
        """What a customer who cancels today gets back, rounded in their favour."""
        period_days = (self.due - add_months(self.started, self.periods_billed - 1)).days
        days_left = min(max((self.due - today).days, 0), period_days)
        return Money(-(-self.price.minor * days_left // period_days), self.price.currency)


def renew_due(subscriptions: list[Subscription], checkout: Checkout, today: date) -> list[str]:
    """Charge the plans whose turn has come, and return their ids. Depends on Checkout.create_payment."""
    renewed = []
    for plan in subscriptions:
        if plan.next_attempt is None or plan.next_attempt > today:
            continue
        order_id = f"{plan.id}-{plan.periods_billed}-{plan.declines}"
        order = {
            "order_id": order_id,
            "customer_id": plan.customer_id,
            "amount": plan.price.minor,
            "currency": plan.price.currency,
        }
        try:
            checkout.create_payment(order_id, order)
        except Declined:
            plan.declines += 1
        except UpstreamTimeout:
            continue  # Not the customer's fault, so it uses up no retry.
        else:
            plan.periods_billed += 1
            plan.declines = 0
            renewed.append(plan.id)
    return renewed
