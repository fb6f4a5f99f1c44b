"""The payment callback of the first provider, whose contract has ended."""

from xml.etree import ElementTree

SEEN_CALLBACKS = set()


def handle_payment_callback(xml_text, orders):
    """Mark the order paid. The idempotency check is a set in memory, lost at each restart."""
    fields = {child.tag: child.text for child in ElementTree.fromstring(xml_text)}
    if fields["trade_no"] not in SEEN_CALLBACKS:
        SEEN_CALLBACKS.add(fields["trade_no"])
        orders[fields["order_no"]]["paid"] = float(fields["total_fee"])
    return "<xml><return_code>SUCCESS</return_code></xml>"
