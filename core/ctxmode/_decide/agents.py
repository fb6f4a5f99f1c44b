"""Stops an agent from changing what a person decided."""

from ctxmode._decide.ruling import RETIREMENTS
from ctxmode._decide.standing import Standing
from ctxmode._decide.targets import Target
from ctxmode._errors import InputError
from ctxmode._index.snapshot import Snapshot
from ctxmode._log.database import Log
from ctxmode._log.events import AGENT, decisions_in_force


def require_agent_may(
    log: Log, snapshot: Snapshot, session: str, kind: str, item: str, target: Target | None
) -> None:
    """Refuse a decision on anything that a person, the manifest or a rule has ruled on."""
    sessions = {session}
    if kind in RETIREMENTS and target:  # it holds for the project, so it would lift any session's pin
        sessions |= {name for (name,) in log.rows("select distinct session from events where kind = 'pin'")}
    for name in sorted(sessions):
        # Agents' events are left out, so that one cannot first cover a person's decision and then clear both.
        events = [event for event in decisions_in_force(log, name) if event.actor != AGENT]
        standing = Standing(snapshot, name, events)
        kinds = [ruling.kind for ruling in standing.rulings_on(item, target)]
        kinds += [orphan.kind for orphan in standing.orphans if orphan.item == item]
        if found := next((own for own in kinds if name == session or own == "pin"), None):
            raise InputError(f"A person's decision ({found}) covers {item}, so an agent cannot {kind} it.")
