"""The receipt that a customer gets, in English or Chinese."""

from payments.models import Payment
from payments.money import DECIMALS, Money

SYMBOLS = {"CNY": "CN¥", "EUR": "€", "JPY": "JP¥", "USD": "$"}
LABELS = {
    "en": {"title": "Receipt", "order": "Order", "paid": "Paid", "refunded": "Refunded", "total": "Total"},
    "zh": {"title": "收据", "order": "订单", "paid": "实付", "refunded": "已退", "total": "合计"},
}


def format_money(amount: Money) -> str:
    decimals = DECIMALS[amount.currency]
    whole, fraction = divmod(abs(amount.minor), 10**decimals)
    digits = f"{whole:,}.{fraction:0{decimals}}" if decimals else f"{whole:,}"
    return ("-" if amount.minor < 0 else "") + SYMBOLS[amount.currency] + digits


def render_receipt(payment: Payment, locale: str) -> str:
    """Plain text for an email. A language that we lack falls back to English."""
    labels = LABELS.get(locale.partition("-")[0].lower(), LABELS["en"])
    rows = [("order", payment.order_id), ("paid", format_money(payment.amount))]
    if payment.refunded_minor:
        refunded = Money(payment.refunded_minor, payment.amount.currency)
        rows += [("refunded", format_money(refunded)), ("total", format_money(payment.amount - refunded))]
    return "\n".join([labels["title"], *(f"{labels[name]}: {value}" for name, value in rows)])
