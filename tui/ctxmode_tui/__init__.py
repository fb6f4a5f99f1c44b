"""The terminal UI and notebook widget. Nothing here is public: use the `ctxmode` package."""
