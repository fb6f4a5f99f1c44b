"""Shares local decisions through the manifest, and proposes a first one."""
