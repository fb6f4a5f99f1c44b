"""Looks back: what was sent, what changed, and which item put a claim in the model's answer."""
