"""The weekly review: what has rotted, what the log teaches, and publishing the result."""
