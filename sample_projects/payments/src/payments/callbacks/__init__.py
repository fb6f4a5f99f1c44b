"""What the provider tells us about a payment. See docs/callbacks.md."""
