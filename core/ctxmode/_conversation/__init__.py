"""Conversations: adding turns, and remembering them without a model."""
