from payments.ledger.book import SALES


def test_callback_captures_the_payment(shop):
    shop.pay()
    assert shop.callback() == (200, {"id": "pay_1", "state": "captured"})
    assert shop.app.ledger.balance(SALES, "EUR").minor == -5000
    assert list(shop.app.outbox.waiting) == [{"order_id": "1", "state": "captured"}]


def test_failed_payment_posts_nothing(shop):
    shop.pay()
    assert shop.callback(type="payment.failed")[1]["state"] == "failed"
    assert shop.app.ledger.entries == []


def test_forged_or_old_callback_is_refused(shop):
    shop.pay()
    assert shop.callback(key=b"other")[0] == 401
    assert shop.callback(age=3600)[0] == 401


def test_callback_with_the_wrong_amount_is_refused(shop):
    shop.pay()
    assert shop.callback(amount=1)[0] == 400


def test_callback_answers_504_after_a_risk_timeout(shop):
    shop.pay()
    shop.timeouts = 3
    assert shop.callback()[0] == 504
    assert shop.app.ledger.entries == []
