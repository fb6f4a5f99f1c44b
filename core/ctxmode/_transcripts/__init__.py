"""Reads the chats of other tools as turns. Nothing here knows of sessions or the log, or masks secrets."""
