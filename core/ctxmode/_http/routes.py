"""The routes. Each opens one session, calls the engine and returns its answer."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from ctxmode._conversation.adding import add_turn
from ctxmode._engine.curation import Curation
from ctxmode._engine.deciding import Decided
from ctxmode._errors import CtxmodeError, StorageError
from ctxmode._history.trace import trace as trace_text
from ctxmode._history.why import why as explain_item
from ctxmode._http import models
from ctxmode._http.replies import reply
from ctxmode._log.exports import Export, export_prompt, export_ranking, find_export, select_exports
from ctxmode._log.turns import read_turns
from ctxmode._review import answering
from ctxmode._review.queue import Queue, review_queue

router = APIRouter(prefix="/v1")


async def _opener(request: Request) -> Callable[[models.InSession], Curation]:
    home: Curation = request.app.state.curation
    return lambda given: Curation(home.workspace, home.name if given.session is None else given.session)


Open = Annotated[Callable[[models.InSession], Curation], Depends(_opener)]
InSession = Annotated[models.InSession, Query()]
Page = Annotated[models.Page, Query()]


@router.post("/assemble", response_model=models.Assembly)
def assemble(body: models.Assemble, session: Open) -> Response:
    """Rank and pack for a task. It is logged as an export unless it is a dry run."""
    curation = session(body)
    packed = curation.assemble(**{name: value for name, value in body if name not in ("session", "dry_run")})
    packed = packed if body.dry_run else curation.export(packed)
    return reply(packed.to_dict() | {"messages": packed.messages()})


@router.post("/turns")
def turn(body: models.NewTurn, session: Open) -> Response:
    """Add a turn. Returns its id, the logged events and any warnings."""
    return _logged(add_turn(session(body), body.role, body.text, body.at))


@router.get("/turns")
def turns(query: Page, session: Open) -> Response:
    """List the session's turns: id, number, at, role, kind and text."""
    curation, fields = session(query), ("id", "number", "at", "role", "kind", "text")
    found = read_turns(curation.workspace.log, curation.name, query.after, query.limit)
    return reply({"turns": [{name: getattr(own, name) for name in fields} for own in found]})


@router.post("/notes")
def note(body: models.Note, session: Open) -> Response:
    """Add a note, stack trace or log. Returns its id, the logged events and any warnings."""
    return _logged(session(body).note(body.text, always=body.always))


@router.get("/decisions")
def decisions(query: InSession, session: Open) -> Response:
    """List the session's pins and demotions, and what is superseded or archived."""
    return reply({"decisions": session(query).decisions()})


@router.post("/decisions/pin")
def pin(body: models.Pin, session: Open) -> Response:
    """Put items in every prompt of the session."""
    return _logged(session(body).pin(body.items, outline=body.outline))


@router.post("/decisions/demote")
def demote(body: models.Items, session: Open) -> Response:
    """Keep items out of the session's prompts."""
    return _logged(session(body).demote(body.items))


@router.post("/decisions/supersede")
def supersede(body: models.Supersede, session: Open) -> Response:
    """Retire items in favour of another; for files, in every session."""
    return _logged(session(body).supersede(body.items, body.by, body.reason))


@router.post("/decisions/archive")
def archive(body: models.Items, session: Open) -> Response:
    """Retire items that have no replacement; for files, in every session."""
    return _logged(session(body).archive(body.items))


@router.post("/decisions/restore")
def restore(body: models.Items, session: Open) -> Response:
    """Clear a pin, demotion, supersession or archiving."""
    return _logged(session(body).restore(body.items))


@router.post("/decisions/tag")
def tag(body: models.Tag, session: Open) -> Response:
    """Set tags and add keywords; for files, in every session."""
    return _logged(session(body).tag(body.items, body.type, body.lifecycle, body.authority, body.keywords))


@router.post("/decisions/undo")
def undo(body: models.InSession, session: Open) -> Response:
    """Take back the session's last decision. Returns the events that were undone."""
    return _logged(Decided(session(body).undo(), []))


@router.get("/exports")
def exports(query: Page, session: Open) -> Response:
    """List the session's exports, without their prompts."""
    curation = session(query)
    page = "id in (select id from exports where session = ? and id > ? order by id limit ?)"
    found = select_exports(curation.workspace.log, page, [curation.name, query.after, query.limit])
    return reply({"exports": list(map(_summary, found))})


@router.get("/exports/{number}")
def export(number: int, query: InSession, session: Open) -> Response:
    """Read one of the session's exports: its prompt byte for byte, and its items as they were ranked."""
    curation = session(query)
    log, found = curation.workspace.log, _own_export(curation, number)
    return reply(
        _summary(found) | {"prompt": export_prompt(log, number), "items": export_ranking(log, number)}
    )


@router.post("/trace")
def trace(body: models.Trace, session: Open) -> Response:
    """Find the likely sources of a text among the session's exports and turns."""
    curation = session(body)
    return reply(trace_text(curation.workspace, body.text, curation.name).to_dict())


@router.post("/why")
def why(body: models.Why, session: Open) -> Response:
    """Explain why an item was in or out of a prompt, and what would bring it in."""
    curation = session(body)
    if body.export is not None:
        _own_export(curation, body.export)
    return reply(explain_item(curation, body.item, body.export, body.task).to_dict())


@router.get("/review")
def review(query: InSession, session: Open) -> Response:
    """List stale documents, rules and tags. What is learnt from use comes from this session alone."""
    return reply(_queue(session(query)).to_dict())


@router.post("/review")
def answer(body: models.Answer, session: Open) -> Response:
    """Accept, dismiss or snooze findings, as one step that can be undone."""
    curation = session(body)
    queue, act = _queue(curation), getattr(answering, body.action)
    return _logged(Decided(act(curation, queue, answering.choose(queue, body.findings)), []))


def _logged(decided: Decided) -> Response:
    events = [event.to_dict() for event in decided.events]
    return reply(
        {"id": events[0]["item"] if events else None, "events": events, "warnings": decided.warnings}
    )


def _own_export(curation: Curation, number: int) -> Export:
    try:
        return find_export(curation.workspace.log, number, curation.name)
    except StorageError:
        raise
    except CtxmodeError:
        raise HTTPException(404, f"Session {curation.name} has no export {number}.") from None


def _summary(export: Export) -> dict[str, object]:
    fields = ("at", "session", "task", "tokens", "budget", "encoding", "format", "mode")
    return {"export": export.id} | {name: getattr(export, name) for name in fields}


def _queue(curation: Curation) -> Queue:
    curation.workspace.recent_snapshot()
    return review_queue(curation.workspace, curation.name, isolated=True)
