"""The incremental search index: a cache that can be deleted at any time."""
