"""Retires the source of a drift, with the answers that repeat it, and makes the prompt again."""

from typing import NamedTuple

from ctxmode._decide.targets import locate
from ctxmode._engine.curation import Curation
from ctxmode._engine.packed import Packed
from ctxmode._engine.workspace import Workspace
from ctxmode._errors import CtxmodeError
from ctxmode._history.hazards import listed
from ctxmode._history.replay import reassemble
from ctxmode._history.sources import Source, Trace
from ctxmode._history.staleness import retirement_of
from ctxmode._history.versions import newer_version
from ctxmode._history.wording import joinings, names
from ctxmode._log.exports import find_export
from ctxmode._log.turns import read_turns


class Remedy(NamedTuple):
    """The items to supersede, and what replaces them if that is known."""

    items: list[str]
    by: str | None

    def describe(self) -> str:
        """Such as `docs/risk-v1.md and turn:8 by docs/risk-v2.md`."""
        items = " and ".join(self.items) if len(self.items) == 2 else listed(self.items)
        return items + (f" by {self.by}" if self.by else "")


class Cleaned(NamedTuple):
    """The new export. `left` has any items in it that still hold one of the source's gone names."""

    remedy: Remedy
    packed: Packed
    left: list[str]

    def describe(self) -> str:
        """What was done, and whether it was enough."""
        done = f"Superseded {self.remedy.describe()}. " if self.remedy.items else ""
        if self.left:
            return f"{done}Export {self.packed.export} still has the name in {listed(self.left)}."
        return f"{done}Export {self.packed.export} is the clean prompt."


def remedy_for(workspace: Workspace, found: Trace, source: Source) -> Remedy:
    """An old version of a document goes whole. So do the model's turns that would bring the claim back."""
    snapshot, standing = workspace.snapshot, workspace.standing(source.session)
    by = newer_version(snapshot, source.path) if source.path else None
    by = None if by and retirement_of(standing, by) else by
    item = source.path if by and source.path else source.item
    exists = locate(snapshot, item) if source.path else not item.startswith("pasted")
    items = [item] if exists else []
    for turn in read_turns(workspace.log, source.session):
        is_answer = found.answer and (found.answer.session, found.answer.number) == (
            source.session,
            turn.number,
        )
        if is_answer or (turn.role == "assistant" and _holds(turn.text, source.gone)):
            items.append(turn.id)
    return Remedy([item for item in dict.fromkeys(items) if not retirement_of(standing, item)], by)


def clean(workspace: Workspace, found: Trace, source: Source) -> Cleaned:
    """Apply the remedy as one step of the source's session, and export the same task again."""
    workspace.refresh()
    session, remedy = Curation(workspace, source.session), remedy_for(workspace, found, source)
    task = found.question if found.answer and found.answer.session == source.session else ""
    task = task or _last_task(session)
    reason = source.stale[0] if source.gone else "the source of a wrong answer"
    with workspace.log.writing():
        if remedy.items:
            session.supersede(remedy.items, remedy.by, reason)
        if source.export:
            packed = reassemble(workspace, find_export(workspace.log, source.export))
        elif task:
            packed = session.assemble(task)
        else:
            raise CtxmodeError(
                f"Session {session.name} has no task to ask again. Supersede {source.item} in Curate."
            )
        packed = session.export(packed)
    return Cleaned(remedy, packed, [c.id for c in packed.included if _holds(c.text, source.gone)])


def _last_task(session: Curation) -> str:
    turns = reversed(read_turns(session.workspace.log, session.name))
    asked = (turn.text for turn in turns if (turn.role, turn.kind) == ("user", "message"))
    return session.settings().task or next(asked, "")


def _holds(text: str, gone: list[str]) -> bool:
    wanted = {name.term for name in names(" ".join(gone))}
    return bool(wanted) and any(word.term in wanted for word in joinings(text))
