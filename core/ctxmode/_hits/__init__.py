"""Hits from other people's retrievers: reading them, fetching them, and finding them in the project."""
