openapi: 3.1.0
info:
  title: Payments
  version: 2.4.0
servers:
  - url: https://payments.example.com
paths:
  /payments:
    post:
      operationId: createPayment
      summary: Charge a customer for an order
      parameters:
        - name: Idempotency-Key
          in: header
          required: true
          description: A repeat with the same key gets the first answer, and charges nothing.
          schema: {type: string, maxLength: 64}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [order_id, customer_id, amount, currency]
              properties:
                order_id: {type: string}
                customer_id: {type: string}
                amount: {type: integer, minimum: 1, description: In minor units.}
                currency: {type: string, enum: [CNY, EUR, JPY, USD]}
      responses:
        "201": {description: The payment is pending at the provider.}
        "402": {description: Declined by the risk check or by the provider.}
        "409": {description: The key was used with a different request.}

  /callbacks/payment:
    post:
      operationId: paymentCallback
      summary: The provider reports the outcome of a payment
      description: >
        Delivery is at least once. The provider waits 5 seconds for a 2xx answer, and otherwise sends
        the same event_id again, up to 8 times in 24 hours. A duplicate must be answered with 200.
      parameters:
        - name: X-Signature
          in: header
          required: true
          description: The Unix time, a comma, and the hex HMAC-SHA256 of the time and the body.
          schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [event_id, type, payment_id, amount, currency]
              properties:
                event_id: {type: string, description: The same in every delivery of one event.}
                type: {type: string, enum: [payment.succeeded, payment.failed]}
                payment_id: {type: string}
                amount: {type: integer}
                currency: {type: string}
      responses:
        "200": {description: Recorded. The provider stops sending this event.}
        "400": {description: The event is malformed or its amount is wrong.}
        "401": {description: The signature is wrong or too old.}
        "404": {description: No such payment.}
        "504": {description: A dependency timed out. The provider will try again.}

  /refunds:
    post:
      operationId: createRefund
      summary: Return all or part of a captured payment
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [payment_id, amount]
              properties:
                payment_id: {type: string}
                amount: {type: integer, minimum: 1}
      responses:
        "201": {description: The provider accepted the refund.}
        "409": {description: "The payment is not captured, or the amount is more than what is left."}
