import pytest
from payments.risk.rescreen import rescreen_held


@pytest.mark.parametrize(("score", "verdict"), [(59, "allow"), (60, "review"), (84, "review"), (85, "deny")])
def test_risk_thresholds(shop, score, verdict):
    assert shop.app.risk.verdict_for(score) == verdict


def test_risk_query_is_retried_after_a_timeout(shop):
    shop.timeouts = 2
    assert shop.pay()[0] == 201
    assert shop.calls.count("score") == 3


def test_sixth_attempt_is_denied_without_a_risk_query(shop):
    assert [shop.pay(str(order))[0] for order in range(6)] == [201] * 5 + [402]
    assert shop.calls.count("score") == 5


def test_rescreen_releases_a_held_payment(shop):
    shop.score = 70
    shop.pay()
    assert shop.callback()[1]["state"] == "held"
    shop.score = 20
    assert rescreen_held(shop.app.store, shop.app.risk) == ["pay_1"]
