"""The session log, `log.db`: the user's own record, readable in any SQLite tool."""
