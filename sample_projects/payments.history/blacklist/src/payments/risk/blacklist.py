"""The fraud team's list of customers who may not pay."""


class BlacklistClient:
    def __init__(self, transport, settings):
        self._transport = transport
        self._settings = settings

    def check_blacklist(self, customer_id: str) -> bool:
        return self._transport.call(self._settings, "/blacklist", {"customer": customer_id})["listed"]
