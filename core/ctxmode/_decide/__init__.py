"""Decisions: what they are about, how they follow their items, and which are in force."""
