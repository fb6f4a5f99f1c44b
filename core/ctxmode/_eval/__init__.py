"""Measures prompts against cases: what must, and must not, be in them."""
