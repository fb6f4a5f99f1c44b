"""Finds a project, lists and reads its files, and asks git about their history."""
