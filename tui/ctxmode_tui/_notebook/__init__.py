"""The Curate screen in a notebook cell."""
