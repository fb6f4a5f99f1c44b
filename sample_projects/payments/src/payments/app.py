"""Wiring and routes. The contract is api/openapi.yaml."""

import json
import logging
from http import HTTPStatus

from payments.callbacks.handler import CallbackHandler
from payments.checkout import Checkout
from payments.errors import NotFound, PaymentError, UpstreamTimeout
from payments.gateway import Gateway
from payments.idempotency import IdempotencyStore
from payments.ledger.book import Ledger
from payments.ledger.refunds import Refunds
from payments.models import PaymentStore
from payments.outbox import Outbox
from payments.risk.client import RiskClient
from payments.risk.engine import RiskEngine
from payments.risk.velocity import VelocityLimit
from payments.settings import Settings
from payments.transport import Transport

log = logging.getLogger(__name__)


class App:
    """The service as a WSGI application."""

    def __init__(self, settings: Settings, transport: Transport, signing_key: bytes):
        self.store, self.ledger, self.outbox = PaymentStore(), Ledger(), Outbox()
        gateway = Gateway(transport, settings.gateway)
        self.risk = RiskEngine(RiskClient(transport, settings.risk), VelocityLimit(), settings.risk)
        self.checkout = Checkout(self.store, gateway, self.risk, IdempotencyStore())
        self.refunds = Refunds(self.store, gateway, self.ledger)
        self.callbacks = CallbackHandler(
            self.store, self.ledger, self.risk, self.outbox, settings.callback, signing_key
        )

    def __call__(self, environ, start_response):
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        status, reply = self.respond(environ["PATH_INFO"], environ, body)
        start_response(f"{status} {HTTPStatus(status).phrase}", [("Content-Type", "application/json")])
        return [json.dumps(reply).encode()]

    def respond(self, path: str, headers: dict, body: bytes) -> tuple[int, dict]:
        try:
            return self._route(path, headers, body)
        except UpstreamTimeout as error:
            log.exception("request failed path=%s status=504", path)
            return error.status, {"error": str(error)}
        except PaymentError as error:
            return error.status, {"error": str(error)}
        except (KeyError, json.JSONDecodeError):
            return 400, {"error": "malformed request"}

    def _route(self, path: str, headers: dict, body: bytes) -> tuple[int, dict]:
        if path == "/callbacks/payment":
            return 200, self.callbacks.handle(body, headers.get("HTTP_X_SIGNATURE", ""))
        if path == "/payments":
            return 201, self.checkout.create_payment(headers["HTTP_IDEMPOTENCY_KEY"], json.loads(body))
        if path == "/refunds":
            request = json.loads(body)
            return 201, self.refunds.refund(request["payment_id"], request["amount"])
        raise NotFound(f"no route {path}")
