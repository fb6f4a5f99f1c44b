"""Chargebacks that a customer's bank raises against us."""
