"""The sources of candidates that are not in the index."""

from ctxmode._sources.conversation import conversation_candidates
from ctxmode._sources.diffs import diff_candidates
from ctxmode._sources.notes import note_candidates

SOURCES = (note_candidates, diff_candidates, conversation_candidates)
