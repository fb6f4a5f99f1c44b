import pytest
from payments.errors import Conflict
from payments.ledger.book import PROVIDER
from payments.ledger.reconcile import Mismatch, reconcile


def test_refunds_stop_at_the_amount_paid(shop):
    shop.pay()
    shop.callback()
    assert shop.app.refunds.refund("pay_1", 3000)["left"] == 2000
    with pytest.raises(Conflict):
        shop.app.refunds.refund("pay_1", 2001)
    assert shop.app.ledger.balance(PROVIDER, "EUR").minor == 5000 - 30 - 3000


def test_reconcile_finds_a_charge_that_we_missed(shop):
    shop.pay()
    shop.callback()
    statement = "charge,amount\npay_1,5000\npay_2,700\n"
    assert reconcile(shop.app.ledger, statement) == [Mismatch("pay_2", 0, 700)]
