"""Adds a turn to a session."""

from datetime import datetime

from ctxmode._engine.deciding import Decided, Decisions
from ctxmode._log.database import now
from ctxmode._log.events import Entry
from ctxmode._request import checked_text
from ctxmode._vocabulary import one_of

ROLES = ("user", "assistant", "system", "tool")


def add_turn(session: Decisions, role: str, text: str, at: datetime | str | None = None) -> Decided:
    """The first of the returned events is the turn's."""
    role, log = one_of(ROLES, role, "role"), session.workspace.log
    text, warnings = session.masked(checked_text(text, "turn"), "the turn")
    with log.writing() as db:
        number = log.value("select count(*) + 1 from turns where session = ?", [session.name])
        db.execute(
            "insert into turns (session, number, at, role, kind, text) values (?, ?, ?, ?, 'message', ?)",
            (session.name, number, at.isoformat() if isinstance(at, datetime) else at or now(), role, text),
        )
        return Decided(session.record([Entry("turn", f"turn:{number}", {"role": role})]), warnings)
