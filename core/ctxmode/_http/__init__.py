"""The HTTP door. It needs the `server` extra."""
