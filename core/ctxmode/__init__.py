"""See and decide what a language model sees, and remember what it saw."""
