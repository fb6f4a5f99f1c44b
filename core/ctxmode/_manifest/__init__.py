"""The team's `context-manifest.json`."""
