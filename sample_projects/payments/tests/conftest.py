import json
import time

import pytest
from payments.app import App
from payments.callbacks.signature import sign
from payments.settings import load_settings
from payments.transport import Transport

KEY = b"test"


class Shop:
    """The service, with stand-ins for the provider and the scoring service."""

    def __init__(self):
        self.score, self.timeouts, self.calls = 10, 0, []
        self.app = App(load_settings(), Transport(self.send, sleep=lambda seconds: None), KEY)

    def send(self, url, body, timeout):
        path = url.rpartition("/")[2]
        self.calls.append(path)
        if self.timeouts:
            self.timeouts -= 1
            raise TimeoutError
        return {"score": self.score} if path == "score" else {"id": f"pay_{body['reference']}"}

    def pay(self, order="1", amount=5000):
        body = {"order_id": order, "customer_id": "c1", "amount": amount, "currency": "EUR"}
        return self.app.respond("/payments", {"HTTP_IDEMPOTENCY_KEY": order}, json.dumps(body).encode())

    def callback(self, key=KEY, age=0, **changes):
        event = {"event_id": "evt_1", "type": "payment.succeeded", "payment_id": "pay_1"}
        body = json.dumps(event | {"amount": 5000, "currency": "EUR"} | changes).encode()
        headers = {"HTTP_X_SIGNATURE": sign(key, body, int(time.time()) - age)}
        return self.app.respond("/callbacks/payment", headers, body)


@pytest.fixture
def shop():
    return Shop()
