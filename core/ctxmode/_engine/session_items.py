"""Checks that a turn, note or diff exists before a decision is made about it."""

from ctxmode._decide.standing import Standing
from ctxmode._errors import UnknownItemError
from ctxmode._log.database import Log
from ctxmode._log.sessions import read_settings
from ctxmode._sources.diffs import changes_in
from ctxmode._sources.notes import notes_of


def require_session_item(standing: Standing, log: Log, item: str) -> str:
    """The id, if the session has such an item."""
    whole, session = item.partition("#")[0], str(standing.session)
    kind = whole.partition(":")[0]
    if kind == "note":
        known = [str(note.item) for note in notes_of(standing)]
    elif kind == "turn":
        known = [
            f"turn:{n}"
            for (n,) in log.rows("select number from turns where session = ? order by 1", [session])
        ]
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
    if whole not in known:
        latest = f"The latest: {', '.join(known[-5:])}." if known else f"It has no {kind}s."
        raise UnknownItemError(f"There is no item {item} in session {session}. {latest}")
    return item
