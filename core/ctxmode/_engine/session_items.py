"""Checks that a turn, note, diff or the like exists before a decision is made about it."""

from ctxmode._conversation.lines import lines_in
from ctxmode._conversation.memory import memory_of
from ctxmode._decide.standing import Standing
from ctxmode._errors import UnknownItemError
from ctxmode._log.database import Log
from ctxmode._log.sessions import read_settings
from ctxmode._log.turns import turn_count
from ctxmode._sources.diffs import changes_in
from ctxmode._sources.notes import notes_of
from ctxmode._sources.profile import profile_file


def require_session_item(standing: Standing, log: Log, item: str) -> str:
    """The id, if the session has such an item."""
    whole, session = item.partition("#")[0], str(standing.session)
    kind = whole.partition(":")[0]
    if kind == "note":
        known = [str(note.item) for note in notes_of(standing)]
    elif kind == "turn":
        known = [f"turn:{number}" for number in range(1, turn_count(log, session) + 1)]
    elif kind == "summary" and whole != kind:
        known = [line.id for line in lines_in(memory_of(log, session), standing)]
    elif kind == "profile" and not profile_file().is_file():
        raise UnknownItemError(f"There is no profile. Write one at {profile_file()}.")
    elif kind == "diff":
        known = [
            f"diff:{change.path}"
            for change in changes_in(standing.snapshot, read_settings(log, session).get("diff"))
        ]
        # A ref given for one call shows changes to files that have none uncommitted.
        if whole.removeprefix("diff:") in standing.snapshot.corpus.file_numbers:
            return item
    else:
        return item
    if whole not in known or (kind in ("turn", "summary") and item != whole):
        plural = "summary lines" if kind == "summary" else f"{kind}s"
        latest = f"The latest: {', '.join(known[-5:])}." if known else f"It has no {plural}."
        raise UnknownItemError(f"There is no item {item} in session {session}. {latest}")
    return item
