from payments.models import Payment
from payments.money import Money
from payments.receipts import format_money, render_receipt


def test_yen_has_no_decimals():
    assert format_money(Money(123_456, "JPY")) == "JP¥123,456"
    assert format_money(Money(-123_405, "EUR")) == "-€1,234.05"


def test_receipt_shows_the_total_after_a_refund():
    payment = Payment("pay_1", "1", "c1", Money(5000, "CNY"), refunded_minor=1200)
    assert render_receipt(payment, "zh-CN").endswith("合计: CN¥38.00")
