def test_same_idempotency_key_charges_once(shop):
    assert shop.pay() == shop.pay() == (201, {"id": "pay_1", "state": "pending"})
    assert shop.calls.count("charges") == 1


def test_idempotency_key_cannot_be_reused_for_another_amount(shop):
    shop.pay()
    assert shop.pay(amount=1)[0] == 409


def test_failure_frees_the_idempotency_key(shop):
    shop.timeouts = 3
    assert shop.pay()[0] == 504
    assert shop.pay()[0] == 201
