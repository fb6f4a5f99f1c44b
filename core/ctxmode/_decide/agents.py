"""Stops an agent from changing what a person decided."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ctxmode._decide.ruling import RETIREMENTS
from ctxmode._decide.standing import Standing
from ctxmode._decide.targets import Target, locate
from ctxmode._errors import InputError
from ctxmode._log.database import Log
from ctxmode._log.events import AGENT
from ctxmode._vocabulary import AXES


def require_agent_may(
    log: Log,
    standing_of: Callable[[str], Standing],
    session: str,
    kind: str,
    item: str,
    target: Target | None,
    detail: Mapping[str, Any],
) -> None:
    """Refuse a decision on anything that a person, the manifest or a rule has ruled on."""
    sessions = {session}
    if kind in RETIREMENTS and target:  # it holds for the project, so it would lift any session's pin
        sessions |= {name for (name,) in log.rows("select distinct session from events where kind = 'pin'")}
    for name in sorted(sessions):
        # Agents' events are left out, so that one cannot first cover a person's decision and then clear both.
        whole = standing_of(name)
        standing = Standing(whole.snapshot, name, [event for event in whole.events if event.actor != AGENT])
        found = (
            _tags(standing, item, target, detail) if kind == "tag" else _rulings(standing, kind, item, target)
        )
        if obstacle := next((own for own in found if name == session or own == "pin"), None):
            raise InputError(f"A person's decision ({obstacle}) covers {item}, so an agent cannot {kind} it.")


def _tags(standing: Standing, item: str, target: Target | None, detail: Mapping[str, Any]) -> Iterator[str]:
    own = standing.of_session_item(item)[2]
    yield from (ruling.kind for ruling in standing.rulings_on(item, target))
    for axis in (axis for axis in AXES if axis in detail):
        if axis in own or (target and standing.tagging.given(axis)[target.items].any()):
            yield f"its {axis}"


def _rulings(standing: Standing, kind: str, item: str, target: Target | None) -> Iterator[str]:
    yield from (ruling.kind for ruling in standing.rulings_on(item, target))
    yield from (orphan.kind for orphan in standing.orphans if orphan.item == item)
    removes = kind in ("demote", *RETIREMENTS)
    if target is None:
        whole = item.partition("#")[0]
        if removes and any(e.item == whole and e.detail.get("always") for e in standing.events):
            yield "an always-on rule"
        changed = whole.startswith("diff:") and locate(standing.snapshot, whole.removeprefix("diff:"))
        if kind == "pin" and changed and standing.tagging.never[changed.items].any():
            yield "never"
        return
    if removes and standing.tagging.always[target.items].any():
        yield "an always-on rule"
    if kind == "pin" and standing.tagging.never[target.items].any():
        yield "never"
    replacements = {ruling.by for ruling in standing.in_force("supersede") if ruling.by}
    for by in replacements if kind in RETIREMENTS else ():
        if (replacement := locate(standing.snapshot, by)) and np.isin(replacement.items, target.items).any():
            yield "a supersession that it is the replacement in"
