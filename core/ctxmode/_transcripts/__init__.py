"""Reads the chats of other tools as turns. Nothing here knows of sessions or the log, or masks secrets."""

from ctxmode._transcripts.local_chats import FoundChat, find_chats
from ctxmode._transcripts.model import ImportedTurn, Report
from ctxmode._transcripts.transcript import (
    ListedConversation,
    Transcript,
    list_conversations,
    read_transcript,
)

__all__ = [
    "FoundChat",
    "ImportedTurn",
    "ListedConversation",
    "Report",
    "Transcript",
    "find_chats",
    "list_conversations",
    "read_transcript",
]
