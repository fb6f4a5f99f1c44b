"""Explains why an item was missing from a prompt, and what would bring it in."""

import shlex
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from ctxmode._decide.resolving import resolve
from ctxmode._decide.standing import Standing
from ctxmode._decide.targets import is_session_item, split_id
from ctxmode._engine.curation import Curation
from ctxmode._engine.session_items import require_session_item
from ctxmode._errors import CtxmodeError, InputError
from ctxmode._history.moments import decisions_at, moment_now
from ctxmode._log.exports import Export, export_ranking, find_export

_MOST_PARTS = 20
_RESTORED = ("demoted", "superseded", "archived")


@dataclass(frozen=True)
class Why:
    """`outcome` is one word for `reason`. `action` is the decision that fixes it, if one does.

    For a file, the verdict is that of its best item, and `parts` has the others that were ranked.
    """

    item: str
    export: int | None
    session: str
    task: str
    included: bool
    outcome: str
    reason: str
    fix: str
    action: str | None
    parts: list[dict[str, Any]]

    @property
    def verdict(self) -> str:
        """One sentence."""
        place = f"export {self.export}" if self.export else "the prompt for this task"
        state = ("was" if self.export else "is") + (" in" if self.included else " left out of")
        return f"{self.item} {state} {place}: {self.reason}."

    def to_dict(self) -> dict[str, Any]:
        """What `why --json` prints."""
        return asdict(self)


def why(curation: Curation, item: str, export: int | None = None, task: str | None = None) -> Why:
    """Ask about one of this session's exports, or about a task today; with neither, about its last export."""
    log = curation.workspace.log
    if export is not None and task is not None:
        raise InputError("Give an export or a task, not both.")
    if export is None and task is None:
        export = log.value("select max(id) from exports where session = ?", [curation.name])
        task = None if export else curation.settings().task
        if not (export or task):
            raise CtxmodeError(f"Session {curation.name} has no export yet. Give a task to ask about.")
    sent = None if export is None else find_export(log, export, curation.name)
    if sent:
        ranking, task, budget = export_ranking(log, sent.id), sent.task, sent.budget
    else:
        packed = curation.preview(task or "", snapshot=curation.workspace.recent_snapshot())
        ranking, task, budget = moment_now(log, packed).ranking, packed.request.task, packed.request.budget
    item, parts = _parts(curation, item.strip(), ranking)
    best = next((part for part in parts if part["included"]), parts[0] if parts else None)
    outcome, reason = (best["outcome"], best["reason"]) if best else _unranked(curation, item, sent)
    included = bool(best and best["included"])
    if best and not included and outcome not in _RESTORED and _compacted(curation, item):
        outcome, reason = "compacted", f"lost to compaction; {reason}"
    if included and len(parts) > 1:
        counts = Counter(part["included"] for part in parts)
        reason += f" ({counts[True]} of its items; {counts[False]} left out)" if counts[False] else ""
    action = (
        None
        if included or outcome in ("duplicate", "later")
        else "restore"
        if outcome in _RESTORED
        else "pin"
    )
    fix = _fix(curation.name, item, outcome, action, budget + (best["tokens"] if best else 0))
    return Why(item, export, curation.name, task, included, outcome, reason, fix, action, parts[:_MOST_PARTS])


def _parts(curation: Curation, typed: str, ranking: list[dict[str, Any]]) -> tuple[str, list[dict[str, Any]]]:
    """The item's id, and the ranked entries under it. An item that is gone today is found by its old id."""
    workspace = curation.workspace
    if parts := [entry for entry in ranking if _covers(typed, entry)]:
        return typed, parts
    if is_session_item(typed):
        return require_session_item(curation.standing(), workspace.log, typed), []
    target = resolve(workspace.snapshot, typed, workspace.start)
    ids = set(map(workspace.snapshot.corpus.item_id, target.items.tolist()))
    return target.id, [entry for entry in ranking if entry["id"] in ids or _covers(target.id, entry)]


def _covers(item: str, entry: dict[str, Any]) -> bool:
    inside = (f"{item}#", f"{item}.") if split_id(item)[1] or is_session_item(item) else ()
    return item in (entry["id"], entry["path"]) or entry["id"].startswith(inside)


def _unranked(curation: Curation, item: str, sent: Export | None) -> tuple[str, str]:
    """Why an item was not even among the near misses."""
    if item.startswith("turn:"):
        number = item[5:].partition("#")[0]
        if sent and int(number) > sent.turn_count:
            return "later", "it was said after that export"
        if _compacted(curation, item):
            return "compacted", "lost to compaction: the chat replaced it with a summary"
        return "unmatched", "not recalled: it is an older turn that the task does not point to"
    standing = _standing_then(curation, sent)
    if is_session_item(item):
        choice, retirement, _ = standing.of_session_item(item)
    else:
        target = resolve(standing.snapshot, item, standing.snapshot.root)
        if not len(target.items):
            return "empty", "it is empty"
        first = int(target.items[0])
        choice, retirement = standing.choices.of(first), standing.retirements.of(first)
        if not (choice or retirement) and standing.tagging.never[target.items].all():
            return "never", "the manifest says that it is never chosen automatically"
    if retirement:
        return retirement.status, retirement.describe()
    if choice and choice.kind == "demote":
        return "demoted", choice.describe()
    only = sent.detail["request"].get("only") if sent else curation.settings().only
    if only and not item.startswith(tuple(only)):
        return "outside", f"not recalled: the search was narrowed to {', '.join(only)}"
    return "unmatched", "not recalled: it has too few of the task's words to be among the near misses"


def _standing_then(curation: Curation, sent: Export | None) -> Standing:
    """The decisions that were in force at an export, applied to today's files."""
    if sent is None:
        return curation.standing()
    return Standing(curation.workspace.snapshot, sent.session, decisions_at(curation.workspace.log, sent))


def _compacted(curation: Curation, item: str) -> bool:
    sql = "select compacted from turns where session = ? and 'turn:' || number = ?"
    return bool(curation.workspace.log.value(sql, [curation.name, item.partition("#")[0]]))


def _fix(session: str, item: str, outcome: str, action: str | None, budget: int) -> str:
    if not action:
        return ""
    named = "" if session == "default" else f"--session {shlex.quote(session)} "
    command = f"ctxmode {named}{action} {shlex.quote(item)}"
    if outcome == "budget":
        return f"{command}, or pack with --budget {budget}"
    if outcome == "mode":
        return f"{command}, or pack with --mode full"
    if outcome in ("floor", "unmatched"):
        return f"{command}, or name it in the task"
    return command
