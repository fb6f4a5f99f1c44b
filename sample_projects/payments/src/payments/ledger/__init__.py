"""Double-entry books, refunds and reconciliation."""
