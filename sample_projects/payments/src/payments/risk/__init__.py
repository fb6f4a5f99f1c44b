"""Decide whether a payment may go ahead. See docs/risk-v2.md."""
