"""Packing: which candidates go in the prompt, and the reason for each."""
