"""Turns the chosen items into a prompt, in each export format."""
