"""Recall and relevance: which items a task is about, and why."""
