"""What each button and key asks of the engine. Every action returns the browser's reply."""

from collections.abc import Callable
from typing import Any

from ctxmode._decide.targets import is_session_item
from ctxmode._engine.curation import Curation
from ctxmode._engine.deciding import Decided
from ctxmode._engine.packed import Packed
from ctxmode._errors import UnknownItemError
from ctxmode._finder import Found, find, likely_replacements
from ctxmode._pack.candidate import Candidate
from ctxmode._request import checked_text
from ctxmode_tui._notebook.view import detail_of, previewed

Reply = dict[str, Any]
_FOUND_SHOWN = 30


class Actions:
    """One session, the task on show, and its assembly."""

    def __init__(self, curation: Curation, task: str) -> None:
        self.curation = curation
        self.task = checked_text(task, "task", may_be_empty=True) or curation.settings().task
        self._made_from: object = None
        self.packed: Packed
        self.catch_up(files=True)

    def catch_up(self, *, files: bool = False) -> Packed:
        """The assembly, made again if the task, the log or, when asked, the files have changed."""
        workspace = self.curation.workspace
        snapshot = workspace.recent_snapshot() if files else workspace.snapshot
        inputs = (self.task, workspace.log.revision)
        if inputs != self._made_from or snapshot is not self.packed.standing.snapshot:
            self.packed = self.curation.preview(self.task, snapshot=snapshot)
            self._made_from = inputs
        return self.packed

    def perform(self, action: str, arguments: dict[str, Any]) -> Reply:
        """Carry out one request from the browser."""
        actions: dict[str, Callable[..., Reply]] = {
            "task": self.set_task,
            "configure": self._configure,
            "refresh": self._refresh,
            "detail": lambda item: detail_of(self._candidate(item)),
            "prompt": lambda: {"text": previewed(self.catch_up().prompt)},
            "find": self._find,
            "add": lambda item: _told(self.curation.pin([item])),
            "pin": self._toggle_pin,
            "outline": lambda item: _told(self.curation.pin([item], outline=True)),
            "demote": self._toggle_demotion,
            "supersede": lambda item, by, reason: _told(self.curation.supersede([item], by, reason)),
            "restore": lambda item: _told(self.curation.restore([item])),
            "release": lambda item: _told(self.curation.release([item])),
            "tag": lambda item, **tags: _told(self.curation.tag([item], **tags)),
            "undo": self._undo,
            "export": self._export,
        }
        return actions[action](**arguments)

    def set_task(self, task: str) -> Reply:
        """Rank for another task, and remember it for the session."""
        self.curation.keep_task(task)
        self.task = task
        return {}

    def _configure(self, name: str, value: str) -> Reply:
        self.curation.configure(**{name: value.strip() or None})
        return {"said": f"The session's {name} is now {getattr(self.curation.settings(), name)}."}

    def _refresh(self) -> Reply:
        self.catch_up(files=True)
        return {}

    def _find(self, query: str, replacing: str = "") -> Reply:
        packed, typed = self.catch_up(), query.strip()
        if replacing and not typed:
            found = likely_replacements(packed, replacing)
        elif is_session_item(typed):
            found = [Found(typed, "")]
        else:
            found = find(packed.standing.snapshot, typed)
        return {"found": [match._asdict() for match in found if match.id != replacing][:_FOUND_SHOWN]}

    def _toggle_pin(self, item: str) -> Reply:
        decide = self.curation.release if self._candidate(item).pinned else self.curation.pin
        return _told(decide([item]))

    def _toggle_demotion(self, item: str) -> Reply:
        decide = self.curation.release if self._candidate(item).demoted else self.curation.demote
        return _told(decide([item]))

    def _undo(self) -> Reply:
        return {"said": "Undone: " + "; ".join(event.describe() for event in self.curation.undo())}

    def _export(self, copy: bool) -> Reply:
        shown = self.catch_up()
        exported = self.curation.export(shown)
        file = self.curation.save(exported)
        self.catch_up(files=True)
        return {
            "said": f"Export {exported.export}: {exported.tokens:,} tokens, saved to {file}",
            "warnings": [warning for warning in exported.warnings if warning not in shown.warnings],
            "prompt": exported.prompt if copy else "",
        }

    def _candidate(self, item: str) -> Candidate:
        for candidate in self.catch_up().candidates:
            if candidate.id == item:
                return candidate
        raise UnknownItemError(f"{item} is no longer in the list.")


def _told(decided: Decided) -> Reply:
    return {"said": "; ".join(event.describe() for event in decided.events), "warnings": decided.warnings}
